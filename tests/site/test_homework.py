"""The homework that a lecturer hands out, and the recipes of "Teach with it"."""

import mimetypes
import re
import socketserver
import threading
from http.client import HTTPConnection
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import nbformat
import pytest
from support.figures import headless_figures  # noqa: F401
from support.homework import CORRECT_CELLS, HOMEWORK_PATH, write_submission
from support.pages import read_page
from support.project import (
    PUBLISH_ENVIRONMENT,
    ROOT,
    copy_project,
    remove_web_code,
    run_mkdocs_build,
)

CHECK_COUNT = 4


def list_code_cells(path):
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def test_download_is_valid_and_installs_the_wheel_of_the_site(site):
    path = site / "labs/homework.ipynb"
    nbformat.validate(nbformat.read(path, 4))
    command_start = f"%pip install -q {PUBLISH_ENVIRONMENT['SITE_URL']}/"
    assert (site / list_code_cells(path)[0].removeprefix(command_start)).is_file()


@pytest.mark.slow
def test_without_site_url_the_page_offers_the_wheel_and_the_notebook_says_where_it_goes(tmp_path):
    pages = {"index.md": "# Home", "work.ipynb": nbformat.writes(create_package_notebook())}
    project = remove_web_code(copy_project(tmp_path / "project", pages))
    build = run_mkdocs_build(project, tmp_path / "site")
    assert build.returncode == 0, build.stderr

    link = read_page(tmp_path / "site", "work/").find("a", string="Download the package")
    wheel_path = tmp_path / "site/work" / link["href"]
    assert wheel_path.is_file()
    install_cell = list_code_cells(tmp_path / "site/work.ipynb")[0]
    assert "in the same folder as this notebook" in install_cell
    assert install_cell.endswith(f"\n%pip install -q {wheel_path.name}")


def create_package_notebook():
    title = nbformat.v4.new_markdown_cell("# Work")
    code = nbformat.v4.new_code_cell("import costscape as cs")
    kernel = {"name": "python3", "display_name": "Python 3"}
    return nbformat.v4.new_notebook(cells=[title, code], metadata={"kernelspec": kernel})


def test_no_check_passes_in_the_unsolved_notebook(site):
    outputs = read_page(site, "labs/homework/").select(".snippet-output")
    assert len(outputs) == CHECK_COUNT
    assert all(output.text.startswith(("Not yet", "I could not tell")) for output in outputs)


def test_every_check_passes_in_the_solved_notebook(tmp_path, capsys):
    path = write_submission(tmp_path / "solved.ipynb", CORRECT_CELLS)
    script_path = tmp_path / "solved.py"  # `diagnose` reads a function's source from its file.
    script_path.write_text("\n".join(list_code_cells(path)), "utf-8")
    exec(compile(script_path.read_text("utf-8"), script_path, "exec"), {"__name__": "__main__"})
    assert capsys.readouterr().out.count("Correct") == CHECK_COUNT


def test_each_written_question_is_followed_by_a_cell_for_its_answer():
    cells = nbformat.read(HOMEWORK_PATH, 4).cells
    questions = [pair for pair in pairwise(cells) if "?" in pair[0].source]
    assert [answer.metadata.get("tags") for _, answer in questions] == [["answer"]] * 3


@pytest.fixture
def wrong_registry(monkeypatch):
    """Start `mimetypes` afresh, with a Windows registry that calls every web file plain text."""

    def read_windows_registry(database, strict=True):
        for suffix in (".js", ".mjs", ".css", ".wasm", ".svg"):
            database.add_type("text/plain", suffix)

    built_in_types = dict(mimetypes.MimeTypes().types_map[True])
    monkeypatch.setattr(mimetypes.MimeTypes, "read_windows_registry", read_windows_registry)
    monkeypatch.setattr(mimetypes, "knownfiles", [])
    monkeypatch.setattr(mimetypes, "_db", None)
    monkeypatch.setattr(mimetypes, "types_map", built_in_types)
    extensions = dict(SimpleHTTPRequestHandler.extensions_map)
    monkeypatch.setattr(SimpleHTTPRequestHandler, "extensions_map", extensions)


@pytest.mark.parametrize(
    ("name", "expected_type"),
    [
        ("figures.js", "text/javascript"),
        ("pyodide.mjs", "text/javascript"),
        ("pyodide.wasm", "application/wasm"),
        ("main.css", "text/css"),
        ("figure.svg", "image/svg+xml"),
    ],
)
@pytest.mark.usefixtures("wrong_registry")
def test_offline_recipe_ignores_a_wrong_registry(tmp_path, monkeypatch, name, expected_type):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / name).touch()
    monkeypatch.chdir(tmp_path)
    servers = []

    def bind_to_free_port(server):
        server.server_address = (server.server_address[0], 0)
        socketserver.TCPServer.server_bind(server)

    monkeypatch.setattr(ThreadingHTTPServer, "server_bind", bind_to_free_port)
    monkeypatch.setattr(ThreadingHTTPServer, "serve_forever", lambda server: servers.append(server))
    page = (ROOT / "docs/teach.md").read_text("utf-8")
    exec(re.search(r'title="serve.py"\n(.*?)```', page, re.DOTALL)[1], {})

    with servers[0] as server:
        threading.Thread(target=server.handle_request).start()
        connection = HTTPConnection(*server.server_address)
        connection.request("GET", f"/{name}")
        assert connection.getresponse().getheader("Content-Type") == expected_type
        connection.close()
    assert mimetypes.guess_type(name)[0] == "text/plain"
