"""Checking a script changes no file, and leaves no process or connection behind."""

import socket
import sqlite3
from contextlib import closing

import pytest
from support.checker import (
    CORRECT_LOOP,
    SETUP,
    UPHILL_LOOP,
    assert_correct,
    diagnose_code,
    write_code,
)

from costscape import diagnose

pytestmark = pytest.mark.usefixtures("in_this_process", "in_empty_directory")

# Each runs beside notes.txt and results/old.txt, and asserts that it sees its own change.
FILE_OPERATIONS = {
    "append": """
        with open("notes.txt", "a") as file:
            file.write("more")
        assert Path("notes.txt").read_text() == "kept\\nmore"
    """,
    "write beside __file__": """
        np.savetxt(Path(__file__).parent / "notes.txt", x)
        assert len(np.loadtxt("notes.txt")) == m
    """,
    "pickle an instance": """
        class Model:
            pass
        Path("model.pkl").write_bytes(pickle.dumps(Model()))
        assert isinstance(pickle.loads(Path("model.pkl").read_bytes()), Model)
    """,
    "rename": "os.rename('notes.txt', 'other.txt')\nassert os.path.exists('other.txt')",
    "make directories": "os.makedirs('plots/new')\nassert os.path.isdir('plots/new')",
    "remove a DirEntry": """
        with os.scandir("results") as entries:
            os.unlink(next(entries))
        assert os.listdir("results") == []
    """,
    "remove a tree": "shutil.rmtree('results')\nassert not os.path.exists('results')",
    "copy a tree": "shutil.copytree('results', 'saved')\nassert os.listdir('saved') == ['old.txt']",
}
# Each is given `path`, the absolute path of a real file.
OUTSIDE_OPERATIONS = [
    "open(path, 'w')",
    "path.write_text('changed')",
    "os.open(path, os.O_WRONLY | os.O_TRUNC)",
    "np.save(path, x)",
    "path.unlink()",
    "os.replace(path, 'moved.txt')",
    "shutil.rmtree(path.parent)",
    "sqlite3.connect(path.with_suffix('.db')).execute('CREATE TABLE runs (w)')",
]
IMPORTS = "import os, pickle, shutil, sqlite3, subprocess, sys\nfrom pathlib import Path"


def read_tree(directory):
    """Return the content of each file under `directory`, or False for a directory, by path."""
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


@pytest.mark.parametrize("name", FILE_OPERATIONS)
def test_file_operation_changes_only_the_copy(name, tmp_path):
    write_code(tmp_path / "notes.txt", "kept")
    write_code(tmp_path / "results/old.txt", "kept")
    path = write_code(tmp_path / "train.py", IMPORTS, SETUP, FILE_OPERATIONS[name], CORRECT_LOOP)
    original_tree = read_tree(tmp_path)

    diagnosis = diagnose(path)

    assert read_tree(tmp_path) == original_tree
    assert_correct(diagnosis)
    assert "I could not run" not in diagnosis.message


def test_database_beside_the_program_keeps_its_rows(tmp_path):
    with closing(sqlite3.connect(tmp_path / "history.db", autocommit=True)) as database:
        database.execute("CREATE TABLE fits AS SELECT 1 AS w")
    deletion = """
        database = sqlite3.connect("history.db", autocommit=True)
        assert database.execute("DELETE FROM fits").rowcount == 1
        database.close()
    """
    path = write_code(tmp_path / "train.py", IMPORTS, SETUP, CORRECT_LOOP, deletion)
    original_tree = read_tree(tmp_path)

    assert_correct(diagnose(path))
    assert read_tree(tmp_path) == original_tree


@pytest.mark.parametrize("operation", OUTSIDE_OPERATIONS)
def test_change_outside_the_copy_is_refused(operation, tmp_path):
    real_file = write_code(tmp_path / "results/old.txt", "kept")
    original_tree = read_tree(tmp_path)

    diagnosis = diagnose_code(
        IMPORTS, SETUP, CORRECT_LOOP, f"path = Path({str(real_file)!r})", operation
    )

    assert read_tree(tmp_path) == original_tree
    assert_correct(diagnosis)
    assert "do not let it change" in diagnosis.message


def test_write_through_a_symbolic_link_leaves_its_target_unchanged(tmp_path):
    target = write_code(tmp_path / "elsewhere/notes.txt", "kept")
    path = write_code(tmp_path / "project/train.py", "open('notes.txt', 'w').close()")
    (tmp_path / "project/notes.txt").symlink_to(target)

    diagnose(path)

    assert target.read_text() == "kept\n"


def test_function_that_only_the_checker_calls_writes_no_real_file(tmp_path):
    path = write_code(tmp_path / "train.py", "def train(x, y, w, b): open('model', 'w').close()")

    diagnose(path)

    assert list(tmp_path.iterdir()) == [path]


def test_each_patch_starts_from_a_fresh_copy():
    assert diagnose_code(IMPORTS, "os.mkdir('results')", SETUP, UPHILL_LOOP).fixed


@pytest.mark.parametrize(
    "statement",
    [
        "subprocess.run(['touch', path])",
        "os.system(f'touch {path}')",
        "os.popen(f'touch {path}').close()",
    ],
)
def test_command_is_not_run(statement, tmp_path):
    marker = tmp_path / "marker"

    diagnosis = diagnose_code(IMPORTS, SETUP, CORRECT_LOOP, f"path = {str(marker)!r}", statement)

    assert not marker.exists()
    assert_correct(diagnosis)


def test_connection_that_is_no_download_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as server:
        diagnosis = diagnose_code(
            f"import socket\nsocket.create_connection({server.getsockname()})"
        )

        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert "uses the network" in diagnosis.message


def test_output_of_the_program_is_discarded(capsys, caplog):
    diagnose_code("""
        import logging, sys
        print("text")
        print("text", file=sys.stderr)
        logging.getLogger("training").warning("text")
    """)

    assert (*capsys.readouterr(), caplog.text) == ("", "", "")
