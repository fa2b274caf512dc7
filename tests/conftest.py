"""Shared fixtures: the built site, a server for it, and a browser that reaches no other host."""

import fcntl
import os
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright
from support.browser import HEADLESS_SHELL_NAMES, launch_chromium
from support.project import PUBLISH_ENVIRONMENT, ROOT, run_mkdocs_build
from support.server import serve_directory

SLOW_FIXTURES = {"site", "browser"}
BUILD_SUCCEEDED = "succeeded"
CHROMIUM_ARGUMENTS = [
    # A test closes its page before optimised code repays the time that V8 takes to compile it.
    "--js-flags=--no-opt --no-wasm-tier-up --no-wasm-dynamic-tiering",
    # Blocking other hosts with Playwright's `route` would turn off the browser's caches.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
]
LAPTOP_VIEWPORT = {"width": 1280, "height": 720}

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Tests already use every core, and idle threads spin.


@pytest.hookimpl(tryfirst=True)  # The marks must exist before `-m` selects by them.
def pytest_collection_modifyitems(items):
    """Mark every test that needs the site or a browser as slow, for `make test-fast`."""
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The directory of the whole built site. COSTSCAPE_SITE can name an existing build to use."""
    if existing_build := os.environ.get("COSTSCAPE_SITE"):
        return Path(existing_build)

    # Under xdist, each worker has its own subdirectory of the run's temporary directory.
    base_directory = tmp_path_factory.getbasetemp()
    shared_directory = base_directory if worker_id == "master" else base_directory.parent
    with (shared_directory / "build-status.txt").open("a+", encoding="utf-8") as status_file:
        fcntl.flock(status_file, fcntl.LOCK_EX)  # The first worker builds, and the others wait.
        status_file.seek(0)
        status = status_file.read()
        if not status:
            build = run_mkdocs_build(ROOT, shared_directory / "site", **PUBLISH_ENVIRONMENT)
            status = build.stderr if build.returncode else BUILD_SUCCEEDED
            status_file.write(status)
    assert status == BUILD_SUCCEEDED, status
    return shared_directory / "site"


@pytest.fixture(scope="session")
def site_url(site):
    """The URL of the built site, which is served under a sub-path, as on GitHub Pages."""
    with serve_directory(site) as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright, HEADLESS_SHELL_NAMES, CHROMIUM_ARGUMENTS)


@pytest.fixture
def open_page(browser, site_url):
    """A function that opens a page in a new browser context, given Playwright's context options.

    The test fails if a page logs an error or requests another host. A test that causes an error on
    purpose checks `page.errors`, and then clears it.
    """
    site_origin = "/".join(site_url.split("/")[:3]) + "/"
    pages = []

    def create_page(**context_options):
        context = browser.new_context(**{"viewport": LAPTOP_VIEWPORT} | context_options)
        page = context.new_page()
        page.errors = []

        def record_external_request(request):
            if request.url.startswith("http") and not request.url.startswith(site_origin):
                page.errors.append(f"request to another host: {request.url}")

        def record_console_error(message):
            if message.type == "error":
                page.errors.append(message.text)

        context.on("request", record_external_request)
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("console", record_console_error)
        pages.append(page)
        return page

    yield create_page
    for page in pages:
        page.context.close()
    assert [error for page in pages for error in page.errors] == []


@pytest.fixture
def page(open_page):
    return open_page()
