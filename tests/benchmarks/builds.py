"""Time builds and live reloads, beside the same pages as notebooks under stock mkdocs-jupyter."""

import os
import random
import re
import shutil
import statistics
import time
from functools import partial

import nbformat
from benchmarks.measurement import Comparison, measure_seconds
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from support.project import ROOT, copy_project, run_mkdocs_build, run_mkdocs_serve, wait_for_text

from costscape.datasets import cases
from sitebuild.markdown.dataset_literals import substitute_literals
from sitebuild.markdown.datasets import export_values

FULL_SITE_PATH = "full/site"  # Where `compare` leaves a build of the whole site.
PEER_CONFIG = "site_name: peer\ntheme: material\nplugins: [search, mkdocs-jupyter: {execute: true}]"
CASE_PAGES = {key: (ROOT / f"docs/cases/{key}.md").read_text("utf-8") for key in cases}
LINK_OUTSIDE_CASES = re.compile(r"\(\.\./[^)]*\)")
PYTHON_FENCE = re.compile(r"^```python\n(.*?)^```\n", re.MULTILINE | re.DOTALL)
BUILD_COUNT = 3
EDIT_COUNT = 7


def create_case_project(directory):
    """Return a copy of this project that has only the case pages."""
    pages = {"index.md": "# Home", "cases/index.md": "# Cases"}
    for key, markdown in CASE_PAGES.items():
        pages[f"cases/{key}.md"] = LINK_OUTSIDE_CASES.sub("(best-fit.md)", markdown)
    return copy_project(directory, pages)


def create_peer_project(directory):
    """Return a stock MkDocs project that has each case page as a notebook."""
    (directory / "docs/cases").mkdir(parents=True)
    (directory / "mkdocs.yml").write_text(PEER_CONFIG)
    (directory / "docs/index.md").write_text("# Home")
    values = export_values()
    for key, markdown in CASE_PAGES.items():
        _, _front_matter, body = markdown.split("---\n", 2)
        names = values["datasets"] | {"case": values["cases"][key]}
        cells = [  # Splitting at the fences alternates prose and code.
            new_code_cell(substitute_literals(text, names))
            if index % 2
            else new_markdown_cell(text)
            for index, text in enumerate(PYTHON_FENCE.split(body))
        ]
        nbformat.write(new_notebook(cells=cells), directory / f"docs/cases/{key}.ipynb")
    return directory


def time_cold_build(project):
    """Return the seconds that a build takes with no cached results."""
    shutil.rmtree(project / ".cache", ignore_errors=True)
    start = time.perf_counter()
    build = run_mkdocs_build(project, project / "site")
    assert build.returncode == 0, build.stderr
    return time.perf_counter() - start


def time_prose_edit(project):
    """Return the median seconds from saving a new title until `mkdocs serve` responds with it."""
    (page,) = project.glob("docs/cases/too-steep.*")
    original_text = page.read_text("utf-8")
    heading = f"# {cases['too-steep'].name}"
    times = []
    with run_mkdocs_serve(project) as url:
        for index in range(EDIT_COUNT):
            time.sleep(1 + random.random())  # The server polls for changes, so vary the phase.
            page.write_text(original_text.replace(heading, f"{heading} edit{index}", 1), "utf-8")
            wait_for_edit = partial(wait_for_text, url + "cases/too-steep/", f"edit{index}")
            times.append(measure_seconds(wait_for_edit))
    page.write_text(original_text, "utf-8")
    return statistics.median(times)


def compare(directory):
    """Yield the comparisons. The projects are created in `directory`."""
    os.environ.pop("MPLBACKEND", None)  # The peer's kernels must draw their figures.
    case_project = create_case_project(directory / "cases")
    peer_project = create_peer_project(directory / "peer")
    full_project = copy_project((directory / FULL_SITE_PATH).parent)

    projects = (case_project, peer_project, full_project)
    rounds = [[time_cold_build(project) for project in projects] for _ in range(BUILD_COUNT)]
    case_time, peer_time, full_time = map(statistics.median, zip(*rounds, strict=True))
    peer_html = (peer_project / "site/cases/too-steep/index.html").read_text("utf-8")
    assert peer_html.count("image/png") >= 3, "The peer must have drawn the three figures."
    yield Comparison("Cold build, six case pages", case_time, peer_time, goal=3)
    yield Comparison("Cold build, whole site (peer: six pages)", full_time, peer_time, goal=0)

    edit_times = time_prose_edit(full_project), time_prose_edit(peer_project)
    yield Comparison("Prose edit to refreshed page, whole site", *edit_times, goal=2)
