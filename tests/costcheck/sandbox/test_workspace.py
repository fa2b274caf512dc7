"""A script finds its data and its modules in a bounded copy of its directory."""

import sys
from pathlib import Path

import numpy as np
import pytest
from support.checker import (
    CORRECT_LOOP,
    SETUP,
    UPHILL_LOOP,
    X,
    Y,
    assert_correct,
    assert_mistakes,
    join_code,
    write_code,
)

from costcheck.sandbox import workspace
from costcheck.source import load_source
from costcheck.user_code import is_user_file
from costscape import diagnose

pytestmark = pytest.mark.usefixtures("in_this_process")

TABLE = "size,price\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))
SETTINGS = "import numpy as np\nw, b, rate = 0.0, 0.0, 0.1"


@pytest.mark.parametrize(
    "path_expression",
    [
        "'houses.txt'",
        "'/content/' + 'HOUSES.txt'",
        r"r'C:\Users\student\houses.txt'",
        "os.path.join('..', 'houses.txt')",
    ],
)
def test_data_file_is_found_by_its_name(path_expression, tmp_path):
    np.savetxt(tmp_path / "houses.txt", [X, Y])
    loading = f"import os\nx, y = np.loadtxt({path_expression})"

    diagnosis = diagnose(write_code(tmp_path / "train.py", SETTINGS, loading, CORRECT_LOOP))

    assert_correct(diagnosis)
    assert diagnosis.y.tolist() == Y


def test_ambiguous_file_name_is_not_guessed(tmp_path):
    write_code(tmp_path / "first/houses.txt", "1 2")
    write_code(tmp_path / "second/houses.txt", "3 4")

    diagnosis = diagnose(write_code(tmp_path / "train.py", "open('/content/houses.txt').close()"))

    assert diagnosis.missing_file == "houses.txt"


def test_script_in_a_subdirectory_reads_and_writes_from_the_project_root(tmp_path):
    write_code(tmp_path / "tables/houses.csv", TABLE)
    loading = "x, y = np.loadtxt('tables/houses.csv', delimiter=',', skiprows=1, unpack=True)"
    saving = "np.savetxt('tables/fit.txt', [w, b])"
    path = write_code(tmp_path / "scripts/train.py", SETTINGS, loading, CORRECT_LOOP, saving)

    diagnosis = diagnose(path)

    assert_correct(diagnosis)
    assert "I could not run" not in diagnosis.message


@pytest.mark.slow
def test_colab_upload_gives_the_table_beside_the_program(tmp_path):
    write_code(tmp_path / "houses.csv", TABLE)
    loading = """
        import io
        import pandas as pd
        from google.colab import files
        table = pd.read_csv(io.BytesIO(files.upload()["houses.csv"]))
        table.plot.scatter("size", "price")
        x, y = table["size"].values, table["price"].values
    """

    diagnosis = diagnose(write_code(tmp_path / "train.py", SETTINGS, loading, CORRECT_LOOP))

    assert_correct(diagnosis)
    assert diagnosis.plots_skipped


def test_file_too_large_to_copy_is_read_in_place(tmp_path, monkeypatch):
    for name in ("NAMED_PATHS_LIMIT", "OTHER_PATHS_LIMIT"):
        monkeypatch.setattr(workspace, name, workspace.CopyLimit(entry_count=100, byte_count=1))
    np.savetxt(tmp_path / "houses.txt", [X, Y])
    loading = "x, y = np.loadtxt('houses.txt')"

    assert_correct(diagnose(write_code(tmp_path / "train.py", SETTINGS, loading, CORRECT_LOOP)))


def test_copy_of_a_large_directory_is_bounded_and_has_the_named_file(tmp_path):
    directory = tmp_path / "course/week/submissions"
    directory.mkdir(parents=True)
    for index in range(300):
        (directory / f"{index:03}.csv").touch()
    source = load_source(str(directory / "train.py"), "open('299.csv')")
    copy = workspace.Workspace(source, directory, tmp_path / "temporary")

    copy.create_copy()

    copied_names = [path.name for path in copy.get_copy_path(directory).iterdir()]
    assert "299.csv" in copied_names
    assert len(copied_names) <= workspace.OTHER_PATHS_LIMIT.entry_count + 1


def test_module_is_imported_afresh_for_each_diagnosis(tmp_path, without_repair):
    path = write_code(tmp_path / "main.py", "import training")
    write_code(tmp_path / "training.py", SETUP, CORRECT_LOOP)
    assert_correct(diagnose(path))

    write_code(tmp_path / "training.py", SETUP, UPHILL_LOOP)

    assert_mistakes(diagnose(path), "uphill")
    assert "training" not in sys.modules


def test_fix_in_an_imported_module_gives_that_modules_text(tmp_path):
    write_code(tmp_path / "model/training.py", SETUP, UPHILL_LOOP)

    diagnosis = diagnose(write_code(tmp_path / "main.py", "from model import training"))

    assert [Path(change.file) for change in diagnosis.changes] == [Path("model/training.py")]
    assert diagnosis.fixed == join_code(SETUP, CORRECT_LOOP)


@pytest.mark.parametrize("directory_name", ["costscape", "my-packages", "größe 1"])
def test_module_is_the_learners_whatever_its_directory_is_called(directory_name, tmp_path):
    write_code(tmp_path / directory_name / "training.py", SETUP, CORRECT_LOOP)

    assert_correct(diagnose(write_code(tmp_path / directory_name / "main.py", "import training")))


def test_library_behind_a_symbolic_link_is_not_the_learners_code(tmp_path):
    (tmp_path / "link").symlink_to(Path(np.__file__).parent)

    assert not is_user_file(str(tmp_path / "link/__init__.py"))
