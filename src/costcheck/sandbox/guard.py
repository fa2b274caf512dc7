"""Deny, through Python's audit hook, whatever would change something outside the sandbox.

The hook sees what Python and its standard library do. It does not see what compiled libraries do,
which is why a script also runs in a copy of its directory.
"""

import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NoReturn

from costcheck.sandbox.limitations import Limitation

FILE_CHANGE = Limitation("the program writes to a file that I do not let it change during a check")
PROCESS_START = Limitation("the program starts or signals a process, which I do not allow")
NETWORK_USE = Limitation("the program uses the network in a way that I do not allow")

# The positions of the paths that each audit event modifies.
_MODIFIED_PATH_INDICES = {
    "os.chmod": (0,),
    "os.chown": (0,),
    "os.link": (0, 1),
    "os.mkdir": (0,),
    "os.remove": (0,),
    "os.rename": (0, 1),
    "os.rmdir": (0,),
    "os.symlink": (1,),
    "os.truncate": (0,),
    "os.utime": (0,),
    "shutil.rmtree": (0,),
    "sqlite3.connect": (0,),
}
_PROCESS_EVENTS = frozenset(
    {"os.exec", "os.fork", "os.forkpty", "os.kill", "os.killpg", "os.posix_spawn", "os.spawn"}
    | {"os.startfile", "os.system", "subprocess.Popen", "webbrowser.open"}
    | {"_posixsubprocess.fork_exec", "_winapi.CreateProcess"}
)
_SOCKET_EVENTS = frozenset({"socket.connect", "socket.sendmsg", "socket.sendto"})
_HTTP_CLIENT_MODULES = ("http.client", "urllib3")
_MODIFYING_HTTP_REQUEST = re.compile(rb"(POST|PUT|PATCH|DELETE) ")
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_HARMLESS_PATHS = frozenset({os.devnull, ":memory:", ""})


class DeniedOperation(PermissionError):
    """The guard denied an operation. Libraries already handle a PermissionError gracefully."""

    def __init__(self, limitation: Limitation) -> None:
        super().__init__(limitation.description)
        self.limitation = limitation


@dataclass
class Guard:
    """The policy that keeps a check from changing anything.

    Attributes:
        writable_directory: The only directory in which files may change.
        is_guarded_thread: Returns whether the calling thread belongs to the checked program.
        may_download: Returns whether an HTTP download is allowed at this moment.
        has_written: Whether anything in `writable_directory` has changed.
        last_denial: The cause of the latest denial, if any.
    """

    writable_directory: Path
    is_guarded_thread: Callable[[], bool]
    may_download: Callable[[], bool]
    has_written: bool = False
    last_denial: Limitation | None = None

    @contextmanager
    def activate(self) -> Iterator[None]:
        """Apply the policy during the block."""
        _install_audit_hook()
        _active_guards.append(self)
        try:
            yield
        finally:
            _active_guards.remove(self)

    def check_event(self, event: str, arguments: tuple[object, ...]) -> None:
        """Raise `DeniedOperation` if the audit event `event` would have a lasting effect."""
        if event == "open":
            path, _mode, flags = arguments
            if isinstance(flags, int) and flags & _WRITE_FLAGS:
                self._check_path(path)
        elif event in _MODIFIED_PATH_INDICES:
            for index in _MODIFIED_PATH_INDICES[event]:
                self._check_path(arguments[index])
        elif event in _PROCESS_EVENTS:
            self._deny_operation(PROCESS_START)
        elif not self._is_download(event, arguments):
            self._deny_operation(NETWORK_USE)

    def _deny_operation(self, limitation: Limitation) -> NoReturn:
        """Record `limitation` as the latest denial, and raise `DeniedOperation`."""
        self.last_denial = limitation
        raise DeniedOperation(limitation)

    def _is_download(self, event: str, arguments: tuple[object, ...]) -> bool:
        """Return whether the network event `event` is a part of an allowed HTTP download."""
        if event == "http.client.send":
            return not _is_modifying_request(arguments[1])
        return self.may_download() and _is_inside_http_client()

    def _check_path(self, path: object) -> None:
        """Raise `DeniedOperation` if `path` is outside `writable_directory`, or record a write."""
        if not isinstance(path, str | bytes | os.PathLike):  # a descriptor that is already open
            return
        path_text = os.fsdecode(path).removeprefix("file:")  # SQLite also takes a URI.
        if path_text in _HARMLESS_PATHS:
            return
        if not Path(path_text).resolve().is_relative_to(self.writable_directory):
            self._deny_operation(FILE_CHANGE)
        self.has_written = True


_active_guards: list[Guard] = []
_GUARDED_EVENTS = frozenset(
    {"open", "http.client.send", *_MODIFIED_PATH_INDICES, *_PROCESS_EVENTS, *_SOCKET_EVENTS}
)


@cache
def _install_audit_hook() -> None:
    """Install one hook for all executions, since Python cannot remove an audit hook."""

    def dispatch_event(event: str, arguments: tuple[object, ...]) -> None:
        """Pass the audit event `event` to each guard that applies to the calling thread."""
        if event in _GUARDED_EVENTS:
            for guard in _active_guards:
                if guard.is_guarded_thread():
                    guard.check_event(event, arguments)

    sys.addaudithook(dispatch_event)


def _is_inside_http_client() -> bool:
    """Return whether an HTTP client library is on the call stack."""
    module_names = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
    return any(name.startswith(_HTTP_CLIENT_MODULES) for name in module_names)


def _is_modifying_request(data: object) -> bool:
    """Return whether `data` begins an HTTP request that may change something on the server."""
    return isinstance(data, bytes) and bool(_MODIFYING_HTTP_REQUEST.match(data))
