"""Build and serve the project, or a copy of it with other pages."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

ROOT = Path(__file__).resolve().parents[2]
MKDOCS_COMMAND = [sys.executable, "-m", "mkdocs"]
PUBLISH_ENVIRONMENT = {  # As the workflow sets it.
    "SITE_URL": "https://example.org/course/costscape",  # GitHub Pages omits the trailing slash.
    "REPO_URL": "https://github.com/example/example",  # Material would ask this host for stars.
}
POLL_SECONDS = 0.02
SHUTDOWN_TIMEOUT_SECONDS = 10


def copy_project(directory, pages=None):
    """Copy the project to `directory` with an empty cache, and return `directory`.

    `pages` maps paths to file contents. If it is given, it replaces the docs and their navigation.
    """
    shutil.copytree(ROOT / "src", directory / "src", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", directory)
    config = (ROOT / "mkdocs.yml").read_text("utf-8")
    if pages is None:
        shutil.copytree(ROOT / "docs", directory / "docs")
    else:
        config = re.sub(r"^nav:.*", "", config, flags=re.DOTALL | re.MULTILINE)
        shutil.copytree(ROOT / "docs" / "assets", directory / "docs" / "assets")
        for name, text in pages.items():
            (directory / "docs" / name).parent.mkdir(exist_ok=True)
            (directory / "docs" / name).write_text(text, "utf-8")
    (directory / "mkdocs.yml").write_text(config, "utf-8")
    return directory


def remove_web_code(project):
    """Empty the scripts and styles of a copied project, for a test that opens no browser.

    Bundling them is the largest part of a small project's build.
    """
    web_directory = project / "src" / "web"
    for entry in web_directory.glob("entries/*"):
        entry.write_text("")
    for worker in list(web_directory.rglob("*.worker.ts")):
        worker.unlink()
    return project


def append_text(path, text):
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def run_mkdocs_build(project, site, **environment):
    """Run a strict build of `project` into the directory `site`. Return the completed process."""
    command = [*MKDOCS_COMMAND, "build", "--strict", "--site-dir", str(site)]
    return subprocess.run(
        command, cwd=project, env=os.environ | environment, capture_output=True, text=True
    )


@contextmanager
def run_mkdocs_serve(project):
    """Run `mkdocs serve` on a free port, and yield its URL once it has served the home page."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{probe.getsockname()[1]}"
    with (project / "serve.log").open("w") as log:
        server = subprocess.Popen([*MKDOCS_COMMAND, "serve", "-a", host], cwd=project, stderr=log)
    try:
        wait_for_text(f"http://{host}/", "</html>")
        yield f"http://{host}/"
    finally:
        server.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            server.wait(SHUTDOWN_TIMEOUT_SECONDS)
        server.kill()


def wait_for_text(url, text, timeout_seconds=120):
    """Poll `url` until its body contains `text`, and return the body."""
    deadline = time.monotonic() + timeout_seconds
    while time.monotonic() < deadline:
        with suppress(OSError), urlopen(url, timeout=timeout_seconds) as response:
            body = response.read().decode()
            if text in body:
                return body
        time.sleep(POLL_SECONDS)
    raise AssertionError(f"{url} did not contain {text!r} within {timeout_seconds} s")
