"""Every file is either a submission, or is skipped with a reason."""

import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from support.command import write_files
from support.homework import HOMEWORK_PATH

from costcheck.marking import SubmissionFinder, archives, load_assignment


def create_zip(contents):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def find(tmp_path, monkeypatch):
    """A function that writes files, and returns the submissions and the reasons by display path."""

    def find_submissions(contents, path=".", assignment=None):
        write_files(tmp_path / "class", contents)
        monkeypatch.chdir(tmp_path / "class")
        finder = SubmissionFinder(tmp_path, assignment, Path("feedback"))
        submissions = finder.find_submissions([Path(path)])
        reasons = {path.as_posix(): reason for path, reason in finder.skipped_files}
        return [submission.display_path.as_posix() for submission in submissions], reasons

    return find_submissions


@pytest.mark.parametrize(
    "name", ["a.ipynb.txt", "dan.ipynb (1)", "a (1).ipynb", "__ben.py", "A.PY", "a.py.txt"]
)
def test_renamed_program_is_a_submission(find, name):
    assert find({name: ""}) == ([name], {})


@pytest.mark.parametrize(
    ("name", "expected_reasons"),
    [
        ("a.ipynb.pdf", {"a.ipynb.pdf": "it is not a notebook or a Python script"}),
        (".ipynb_checkpoints/a.ipynb", {".ipynb_checkpoints": "it is hidden"}),
        ("env/pyvenv.cfg", {"env": "it is a directory that a tool has generated"}),
        ("a/__init__.py", {"a/__init__.py": "it is part of a package"}),
        ("feedback/a.py.feedback.txt", {"feedback": "it is the directory for feedback"}),
    ],
)
def test_other_file_is_skipped_with_its_reason(find, name, expected_reasons):
    assert find({name: ""}) == ([], expected_reasons)


def test_file_named_like_a_library_or_its_alias_is_a_submission(find):
    files = {"ana.py": "import numpy as np, random", "np.py": "", "numpy.py": "", "random.py": ""}
    assert find(files) == (list(files), {})


def test_imported_file_is_a_helper(find):
    files = {"ana.py": "import tools", "tools.py": ""}
    assert find(files) == (["ana.py"], {"tools.py": "another file imports it"})


def test_classmate_keeps_a_row_when_imported(find):
    files = {"ana.py": "from ben import step", "ben.py": "def step(): pass"}
    assert find(files, assignment=load_assignment(HOMEWORK_PATH)) == (["ana.py", "ben.py"], {})


def test_moodle_export_gives_each_students_file(find):
    export = {
        "Ana Pérez_12_assignsubmission_file/homework.ipynb": "",
        "李明_13_assignsubmission_file/work.zip": create_zip({"work/homework.ipynb": ""}),
        "Eve_14_assignsubmission_onlinetext/onlinetext.html": "",
    }
    submissions, reasons = find({"a.zip": create_zip(export)}, "a.zip")
    assert submissions == [
        "a.zip/Ana Pérez_12_assignsubmission_file/homework.ipynb",
        "a.zip/李明_13_assignsubmission_file/work.zip/work/homework.ipynb",
    ]
    assert list(reasons) == ["a.zip/Eve_14_assignsubmission_onlinetext/onlinetext.html"]


def test_canvas_export_gives_each_students_file(find):
    names = ["perezana_12_345_homework-1.ipynb", "wuben_LATE_13_346_homework.ipynb"]
    submissions, _ = find({"a.zip": create_zip(dict.fromkeys(names, ""))}, "a.zip")
    assert submissions == [f"a.zip/{name}" for name in names]


def test_oversized_zip_of_one_student_leaves_the_others(find, monkeypatch):
    monkeypatch.setattr(archives, "MAX_BYTE_COUNT_BY_DEPTH", (5_000_000, 1_000_000))
    export = {"ana.zip": create_zip({"a.py": " " * 2_000_000}), "ben.py": ""}
    assert find({"a.zip": create_zip(export)}) == (
        ["a.zip/ben.py"],
        {"a.zip/ana.zip": "it unpacks to 2.0 MB, and the limit is 1 MB"},
    )


def test_zip_with_too_many_files_is_skipped(find, monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEMBER_COUNT", 1)
    _, reasons = find({"a.zip": create_zip({"a.py": "", "b.py": ""})})
    assert reasons == {"a.zip": "it holds 2 files, and the limit is 1"}


def test_zip_at_the_third_level_is_skipped(find):
    _, reasons = find({"a.zip": create_zip({"b.zip": create_zip({"c.zip": create_zip({})})})})
    assert reasons == {"a.zip/b.zip/c.zip": "it is a zip inside two other zips"}


def test_corrupt_member_is_skipped_and_the_rest_are_extracted(find):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        archive.writestr("ana.py", "intact")
        archive.writestr("ben.py", "")
    submissions, reasons = find({"a.zip": buffer.getvalue().replace(b"intact", b"broken")})
    assert submissions == ["a.zip/ben.py"]
    assert "Bad CRC" in reasons["a.zip/ana.py"]


def test_member_path_cannot_leave_the_temporary_directory(find):
    assert find({"a.zip": create_zip({"../../ana.py": ""})}) == (["a.zip/ana.py"], {})
