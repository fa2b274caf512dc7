"""No cache publishes the result of source code that has changed since."""

import hashlib
import os
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urljoin

import pytest
from support.project import (
    MKDOCS_COMMAND,
    ROOT,
    append_text,
    copy_project,
    remove_web_code,
    run_mkdocs_build,
    run_mkdocs_serve,
    wait_for_text,
)

pytestmark = pytest.mark.slow

# The fork server has imported `costscape.datasets`, so a stale server would give a stale PRICE.
# With `browser: no`, a build does not spend time compiling the package for the browser.
DATASETS_PATH = "src/costscape/datasets.py"
PRICE_PAGE = """# Home

Expression: {{ costscape.datasets.PRICE }}.

```python
#| browser: no
from costscape.datasets import PRICE
print("price", PRICE)
```
"""


def create_project(directory, page):
    project = remove_web_code(copy_project(directory, {"index.md": page}))
    set_price(project, "300")
    return project


def set_price(project, expression):
    """Make the copy of `costscape.datasets` end with the line `PRICE = expression`."""
    original_source = (ROOT / DATASETS_PATH).read_text("utf-8")
    (project / DATASETS_PATH).write_text(f"{original_source}\nPRICE = {expression}\n", "utf-8")


def build_site(project):
    """Build `project`, and return its files by path. The gzipped sitemap holds a timestamp."""
    build = run_mkdocs_build(project, project / "site")
    assert build.returncode == 0, build.stderr
    return read_site_files(project)


def read_site_files(project):
    paths = (project / "site").rglob("*")
    return {path: path.read_bytes() for path in paths if path.is_file() and path.suffix != ".gz"}


@pytest.fixture(scope="class")
def url(project):
    """The URL at which `mkdocs serve` publishes the `project` of the test's class."""
    with run_mkdocs_serve(project) as served_url:
        yield served_url


class TestServe:
    """One server is shared. Each test waits for a text that only its own edit can produce."""

    @pytest.fixture(scope="class")
    @staticmethod
    def project(tmp_path_factory):
        return create_project(tmp_path_factory.mktemp("serve"), PRICE_PAGE)

    def test_page_is_published_again_after_an_error_in_a_block(self, project, url):
        page = project / "docs/index.md"
        page.write_text("```python\nprnt(6 * 7)\n```")
        assert "NameError" in wait_for_text(url, "prnt(6 * 7)")
        page.write_text("New prose.\n\n```python\n#| browser: no\nprint('answer', 6 * 7)\n```")
        assert "answer 42" in wait_for_text(url, "New prose.")

    def test_package_is_reloaded_after_a_syntax_error(self, project, url):
        (project / "docs/index.md").write_text(PRICE_PAGE)
        set_price(project, "(301")
        wait_for_text(url, "SyntaxError")
        set_price(project, "302")
        assert "Expression: 302." in wait_for_text(url, "price 302")

    def test_build_code_styles_and_matplotlibrc_are_reloaded(self, project, url):
        append_text(project / "src/sitebuild/build.py", 'PREVIEW_IMAGE_PATH = "reloaded.png"\n')
        (project / "src/web/entries/main.css").write_text(".reloaded { color: red }")
        append_text(project / "src/sitebuild/execution/matplotlibrc", "timezone: Asia/Tokyo\n")
        code = "import matplotlib\nprint(matplotlib.rcParams['timezone'])"
        (project / "docs/index.md").write_text(f"```python\n{code}\n```")

        html = wait_for_text(url, "Asia/Tokyo")
        content_hash = hashlib.sha256(b".reloaded{color:red}\n").hexdigest()[:8]
        stylesheet_path = f"assets/styles/main-{content_hash}.css"
        assert "reloaded.png" in html
        assert stylesheet_path in html
        assert wait_for_text(url + stylesheet_path, ".reloaded") == ".reloaded{color:red}\n"


class TestServeWithUnchangedPage:
    """The home page is edited, so `other.md` is served from the cache of rendered pages."""

    OTHER_PAGE = """# Other title

## Section

See [the start](index.md#start) and [a later page](later.md).

```python
#| alt: A line.
import matplotlib.pyplot as plt
plt.plot([1, 2])
plt.show()
```
"""

    @pytest.fixture(scope="class")
    @staticmethod
    def project(tmp_path_factory):
        pages = {"index.md": "# Start", "other.md": TestServeWithUnchangedPage.OTHER_PAGE}
        return remove_web_code(copy_project(tmp_path_factory.mktemp("unchanged"), pages))

    def test_page_and_its_figure_are_published_unchanged(self, project, url):
        html = wait_for_text(url + "other/", "Other title")
        append_text(project / "docs/index.md", "\n\nFirst edit.")
        wait_for_text(url, "First edit.")
        new_html = wait_for_text(url + "other/", "Other title")
        # The script for live reload follows, and has the time of the build.
        assert new_html.partition("livereload")[0] == html.partition("livereload")[0]
        figure_path = re.search(r'src="([^"]+)"[^>]* alt="A line', new_html)[1]
        assert wait_for_text(urljoin(url + "other/", figure_path), "<svg")

    def test_link_to_a_removed_anchor_is_reported(self, project, url):
        (project / "docs/index.md").write_text("# Renamed")
        wait_for_text(url, "Renamed")
        assert "does not contain an anchor '#start'" in (project / "serve.log").read_text()

    def test_link_to_a_new_page_is_resolved(self, project, url):
        (project / "docs/later.md").write_text("# Later")
        assert wait_for_text(url + "other/", '<a href="../later/">a later page</a>')


def test_edit_during_a_killed_build_leaves_no_stale_result(tmp_path):
    started_flag, release_flag = tmp_path / "started", tmp_path / "release"
    waiting_block = f"""
```python
#| browser: no
import pathlib, time
pathlib.Path({str(started_flag)!r}).touch()
while not pathlib.Path({str(release_flag)!r}).exists():
    time.sleep(0.01)
from costscape.datasets import PRICE
print("late price", PRICE)
```
"""
    project = create_project(tmp_path, PRICE_PAGE + waiting_block)
    with subprocess.Popen([*MKDOCS_COMMAND, "build", "--quiet"], cwd=project) as build:
        while not started_flag.exists() and build.poll() is None:
            time.sleep(0.01)
        set_price(project, "301")
        build.kill()
    release_flag.touch()
    home_page = project / "site/index.html"
    assert build_site(project)[home_page].count(b"price 301") == 2

    # Revert the edit, with the same size and modification time: only the content shows the change.
    status = (project / DATASETS_PATH).stat()
    set_price(project, "300")
    os.utime(project / DATASETS_PATH, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert build_site(project)[home_page].count(b"price 300") == 2


def test_block_runs_once_across_concurrent_builds_and_unrelated_edits(tmp_path):
    run_log = tmp_path / "runs.txt"
    code = f"with open({str(run_log)!r}, 'a') as log:\n    log.write('ran\\n')"
    project = create_project(tmp_path, f"```python\n#| browser: no\n{code}\n```")

    with ThreadPoolExecutor() as executor:  # The file lock makes the second wait for the first.
        builds = [executor.submit(run_mkdocs_build, project, project / "site") for _ in range(2)]
    assert [build.result().returncode for build in builds] == [0, 0]
    first_site = read_site_files(project)

    for path in ("sitebuild/markdown/code_blocks.py", "sitebuild/theme/404.html"):
        append_text(project / "src" / path, "\n")
    append_text(project / "src/web/entries/main.css", "\n")
    assert build_site(project) == first_site
    assert run_log.read_text() == "ran\n"
