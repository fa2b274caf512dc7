"""Serve a directory on localhost, under a sub-path, as a static host does."""

import gzip
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SUB_PATH = "/course/costscape/"
PACKET_SECONDS = 0.01  # Packets this short let concurrent responses share the bandwidth evenly.
GZIP_LEVEL = 6
SHUTDOWN_POLL_SECONDS = 0.02  # The default would add up to half a second to each shutdown.


class ThrottledConnection:
    """A slow connection that all requests share. A browser's own throttling skips web workers.

    Args:
        megabits: The bandwidth in Mbit/s.
        latency: The seconds from a request to the start of its response.
    """

    def __init__(self, megabits, latency=0.0):
        self.bytes_per_second = megabits * 1e6 / 8
        self.latency = latency
        self.bytes_sent = 0  # Callers may reset this.
        self._busy_until = 0.0
        self._lock = threading.Lock()

    def send(self, content, write):
        """Pass `content` to `write` in packets, no faster than the bandwidth allows."""
        packet_size = round(self.bytes_per_second * PACKET_SECONDS)
        arrival_time = time.monotonic()
        for offset in range(0, len(content), packet_size):
            packet = content[offset : offset + packet_size]
            with self._lock:
                # Count from the previous packet's planned arrival, so oversleeping adds no delay.
                start_time = max(self._busy_until, arrival_time)
                arrival_time = start_time + len(packet) / self.bytes_per_second
                self._busy_until = arrival_time
                self.bytes_sent += len(packet)
            time.sleep(max(0, arrival_time - time.monotonic()))
            write(packet)


class SubPathHandler(SimpleHTTPRequestHandler):
    """Serves the files under `SUB_PATH`, and responds with 404 to any other path."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    cache_control = "no-cache"  # Otherwise the browser's cache could hide a request while offline.

    def translate_path(self, path):
        if not path.startswith(SUB_PATH):
            return super().translate_path("/outside-the-sub-path")
        return super().translate_path("/" + path.removeprefix(SUB_PATH))

    def end_headers(self):
        self.send_header("Cache-Control", self.cache_control)
        super().end_headers()

    def log_message(self, *_):
        pass


class ThrottledHandler(SubPathHandler):
    """Sends files over a throttled connection, with the gzip and caching of GitHub Pages."""

    cache_control = "max-age=600"

    def do_GET(self):
        time.sleep(self.server.connection.latency)
        file = Path(self.translate_path(self.path))
        content = self.server.gzipped_files.get(file / "index.html" if file.is_dir() else file)
        if content is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if file.is_dir() else self.guess_type(file))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", len(content))
        self.end_headers()
        self.server.connection.send(content, self.wfile.write)


class QuietServer(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *_):
        """Ignore the error, which is a connection that a closed page has dropped."""


@contextmanager
def serve_directory(directory, connection=None):
    """Serve `directory`, and yield its URL.

    With a `ThrottledConnection`, the files are read and compressed once, at the start.
    """
    handler = partial(ThrottledHandler if connection else SubPathHandler, directory=directory)
    with QuietServer(("127.0.0.1", 0), handler) as server:
        if connection:
            server.connection = connection
            server.gzipped_files = {
                path: gzip.compress(path.read_bytes(), GZIP_LEVEL)
                for path in Path(directory).rglob("*")
                if path.is_file()
            }
        threading.Thread(
            target=server.serve_forever, args=[SHUTDOWN_POLL_SECONDS], daemon=True
        ).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()
