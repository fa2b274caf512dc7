"""Run a job in a new process, which can be ended whatever the checked program is doing."""

import gc
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

MAX_MEMORY_BYTES = 2**30
# The monitor cannot interrupt compiled code, so the operating system ends a job that takes this
# much CPU time for one result: the program's own limit, as much again for each of the replays and
# the function checks, and an allowance for imports.
CPU_LIMIT_FACTOR = 3
CPU_LIMIT_EXTRA_SECONDS = 2
# A blocked program uses no CPU time. This backstop is generous enough for a busy machine.
WALL_LIMIT_FACTOR = 8
WALL_LIMIT_EXTRA_SECONDS = 60

_BOOTSTRAP = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from costcheck.sandbox.process import serve_job; serve_job(sys.argv[1])"
)
# Idle threads of a numerical library spin, which would count as CPU time and reserve memory.
SINGLE_THREAD_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
# Every job needs these, and NumPy would import them only on first use.
_PRELOADED_MODULES = ("numpy.random", "numpy.ma")

type Job[Result] = Callable[[], Iterable[Result]]

_is_forking_enabled = False


def enable_forking() -> None:
    """Start each later job as a fork of this process, which saves the time of the imports.

    Call it only in a worker that has one thread and runs nothing of the user's, since each job
    inherits the worker's state. It does nothing on a platform without `fork`.
    """
    global _is_forking_enabled
    if hasattr(os, "fork"):
        sys.path[:] = _list_import_paths()
        for name in _PRELOADED_MODULES:
            import_module(name)
        gc.freeze()  # A collection in a fork would otherwise copy every page that it visits.
        _is_forking_enabled = True


def run_in_subprocess[Result](
    job: Job[Result], ipc_directory: Path, seconds: float
) -> Result | None:
    """Return the last result that `job` yields in a new process, or None if it dies before any.

    Args:
        job: A picklable function. Each result that it yields replaces the one before.
        ipc_directory: An empty directory through which the job and its results are passed.
        seconds: The CPU time that the checked program may use, from which the hard limits follow.

    Raises:
        TimeoutError: The process reached a hard limit before it gave any result.
    """
    (ipc_directory / "job").write_bytes(pickle.dumps((job, seconds)))
    run_child = _run_forked_child if _is_forking_enabled else _run_new_interpreter
    exit_code = run_child(ipc_directory, WALL_LIMIT_FACTOR * seconds + WALL_LIMIT_EXTRA_SECONDS)
    has_timed_out = exit_code is None or (sys.platform != "win32" and exit_code == -signal.SIGPROF)

    result_path = ipc_directory / "result"
    if result_path.exists():
        result: Result = pickle.loads(result_path.read_bytes())
        return result
    if has_timed_out:
        raise TimeoutError(f"The job gave no result within the limits for seconds={seconds:g}.")
    return None


def serve_job(ipc_directory: str) -> None:
    """Run the job in `ipc_directory` in this process, write each result there, and exit."""
    directory = Path(ipc_directory)
    job, seconds = pickle.loads((directory / "job").read_bytes())
    _restart_limits(seconds)
    for result in job():
        (directory / "partial_result").write_bytes(pickle.dumps(result))
        (directory / "partial_result").replace(directory / "result")
        _restart_limits(seconds)
    os._exit(0)  # The program may have left threads running.


def _run_new_interpreter(ipc_directory: Path, timeout: float) -> int | None:
    """Serve the job in a new Python. Return its exit code, or None after `timeout` seconds."""
    process = subprocess.Popen(
        [sys.executable, "-c", _BOOTSTRAP, str(ipc_directory), *_list_import_paths()],
        cwd=ipc_directory,
        env=os.environ | SINGLE_THREAD_ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        return process.wait(timeout)
    except subprocess.TimeoutExpired:
        return None
    finally:
        _kill_process_group(process.pid)
        process.kill()
        process.wait()


def _run_forked_child(ipc_directory: Path, timeout: float) -> int | None:
    """Serve the job in a fork. Return its exit code, or None after `timeout` seconds."""
    from multiprocessing.context import ForkProcess  # Windows and the browser do not have it.

    process = ForkProcess(target=_serve_job_in_fork, args=[ipc_directory])
    process.start()
    assert process.pid
    try:
        process.join(timeout)
        return process.exitcode
    finally:
        _kill_process_group(process.pid)
        process.kill()
        process.join()


def _serve_job_in_fork(ipc_directory: Path) -> None:
    """Give this fork the session, the directory and the streams of a new Python, and serve."""
    os.setsid()
    os.chdir(ipc_directory)
    null_descriptor = os.open(os.devnull, os.O_RDWR)
    for standard_descriptor in (0, 1, 2):
        os.dup2(null_descriptor, standard_descriptor)
    serve_job(str(ipc_directory))


def _list_import_paths() -> list[str]:
    """Return `sys.path` without the caller's directory, unless this package is imported from it."""
    excluded = {Path.cwd()} - {Path(__file__).parents[2]}
    paths = (Path(entry).resolve() for entry in sys.path)
    return [str(path) for path in paths if path not in excluded]


def _restart_limits(seconds: float) -> None:
    """Cap this process's memory, and have it ended after its allowance of CPU time from now."""
    if sys.platform != "win32":
        import resource

        with suppress(ValueError):  # The limit is already lower.
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
        signal.setitimer(signal.ITIMER_PROF, CPU_LIMIT_FACTOR * seconds + CPU_LIMIT_EXTRA_SECONDS)


def _kill_process_group(pid: int) -> None:
    """End the process `pid` and every process that it has started. Windows has no such groups."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):  # No process of the group is left.
            os.killpg(pid, signal.SIGKILL)
