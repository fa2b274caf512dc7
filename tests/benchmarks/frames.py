"""Measure the playground: the CPU time of a dragged frame, frame rates, and opening large tables.

To run only the comparison with release 0.3.0, on two sites that are already built:

    PYTHONPATH=tests python -m benchmarks.frames SITE RELEASE_SITE
"""

import gzip
import io
import math
import statistics
import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from benchmarks.measurement import Comparison
from playwright.sync_api import sync_playwright
from support.browser import launch_chromium
from support.project import PUBLISH_ENVIRONMENT, ROOT, run_mkdocs_build
from support.server import serve_directory

RELEASE_COMMIT = "b6baa7d"  # Release 0.3.0.
MOVES_PER_SWEEP = 60
SWEEP_COUNT = 3
CPU_SLOWDOWN = 4
PRESETS = ["six-houses", "wrong-way", "penguins"]
# The names of the drag handles, by what each one moves.
HANDLES = {"the line": "right", "the dot": "dot", "a point": "point", "the surface": "camera"}
READ_SURFACE_IMAGE = "document.querySelector('[data-view=surface] canvas').toDataURL()"

# Real input events cannot arrive faster than Playwright's round trip. So after a real press, the
# page itself dispatches one move in each frame.
MEASURE_FRAME_RATE = """async (positions) => {
    const target = document.elementFromPoint(...positions[0]).closest("[data-view]");
    const startTime = await new Promise(requestAnimationFrame);
    let time;
    for (const [clientX, clientY] of positions) {
        const init = { pointerId: 1, buttons: 1, clientX, clientY };
        target.dispatchEvent(new PointerEvent("pointermove", init));
        time = await new Promise(requestAnimationFrame);
    }
    return positions.length / (time - startTime) * 1000;
}"""

# Sets `window.tableOpened` to a promise of two numbers: the seconds from choosing a file to the
# frame after its rows are drawn, and the longest gap between timer ticks, in milliseconds.
WATCH_TABLE_OPENING = """(rowCount) => {
    const { promise, resolve } = Promise.withResolvers();
    window.tableOpened = promise;
    document.addEventListener("change", () => {
        const startTime = performance.now();
        let tickTime = startTime;
        let longestGap = 0;
        const timer = setInterval(() => {
            longestGap = Math.max(longestGap, performance.now() - tickTime);
            tickTime = performance.now();
        });
        const finish = () => {
            clearInterval(timer);
            resolve([(performance.now() - startTime) / 1000, longestGap]);
        };
        const output = document.querySelector("[name=rows]");
        new MutationObserver(() => {
            if (Number(output.dataset.value) !== rowCount) return;
            requestAnimationFrame(() => setTimeout(finish, 5));
        }).observe(output, { attributes: true });
    }, { once: true, capture: true });
}"""


class Playground:
    """The playground of the site at `site_url`, open in a browser context of its own."""

    def __init__(self, browser, site_url):
        self.context = browser.new_context(viewport={"width": 1280, "height": 720})
        self.page = self.context.new_page()
        self.devtools = self.context.new_cdp_session(self.page)
        self.devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        self.page.goto(f"{site_url}playground/")
        self.get_handle("right").wait_for()

    def get_handle(self, name):
        # Release 0.3.0 calls the attribute data-grip.
        return self.page.locator(f"[data-handle={name}], [data-grip={name}]")

    def select_preset(self, preset):
        self.page.select_option("[name=preset]", preset)

    @contextmanager
    def hold_handle(self, name):
        """Press the handle `name`, and yield the pointer positions of one sweep around it."""
        handle = self.get_handle(name)
        handle.scroll_into_view_if_needed()
        handle.focus()  # A point's handle takes the pointer only when that point is selected.
        box = handle.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + 5, y + 5)
        image_before = self.page.evaluate(READ_SURFACE_IMAGE)
        moves = range(1, MOVES_PER_SWEEP + 1)
        yield [(x + 40 * math.sin(move / 9), y + 40 * math.sin(move / 7)) for move in moves]
        assert self.page.evaluate(READ_SURFACE_IMAGE) != image_before, f"{name} moved nothing."
        self.page.mouse.move(x, y)  # The next drag starts from the same state.
        self.page.mouse.up()

    def read_thread_seconds(self):
        """Return the CPU time that the page's main thread has used."""
        metrics = self.devtools.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

    def measure_frame_seconds(self, handle_name):
        """Return the main thread's CPU time per real mouse move, with style, layout and paint."""
        with self.hold_handle(handle_name) as positions:
            start = self.read_thread_seconds()
            for x, y in positions:
                # Unlike `page.mouse`, this runs no script of Playwright's on each move.
                event = {"type": "mouseMoved", "button": "left", "x": x, "y": y}
                self.devtools.send("Input.dispatchMouseEvent", event)
            return (self.read_thread_seconds() - start) / len(positions)

    def measure_frame_rate(self, handle_name):
        """Return the median number of frames per second while a handle is dragged."""
        with self.hold_handle(handle_name) as positions:
            return statistics.median(
                self.page.evaluate(MEASURE_FRAME_RATE, positions) for _ in range(SWEEP_COUNT)
            )

    def open_table(self, row_count):
        """Open a CSV file, and return its time in seconds and its longest task in milliseconds."""
        random = np.random.default_rng(0)
        x = random.uniform(500, 4000, row_count)
        table = np.column_stack([x, 0.2 * x + random.normal(30, 60, row_count)])
        with tempfile.TemporaryDirectory() as directory:
            path = Path(directory, "houses.csv")
            np.savetxt(path, table, fmt="%.2f", delimiter=",", header="size,price", comments="")
            self.page.evaluate(WATCH_TABLE_OPENING, row_count)
            self.page.set_input_files("[type=file]", path)
            return self.page.evaluate("tableOpened")


def build_release_site(directory):
    """Build the site of RELEASE_COMMIT in `directory`, and return the site's path."""
    archive = subprocess.check_output(["git", "archive", RELEASE_COMMIT], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(directory)
    site = directory / "site"
    # PYTHONPATH makes the build import the release's packages, and not the installed ones.
    result = run_mkdocs_build(
        directory, site, PYTHONPATH=str(directory / "src"), **PUBLISH_ENVIRONMENT
    )
    assert result.returncode == 0, result.stderr
    return site


def compare_with_release(browser, site_url, release_site):
    """Yield, for each handle, the CPU time of a dragged frame beside that in `release_site`.

    Each time is the mean over PRESETS of the median sweep. The sweeps on the two sites alternate,
    so that a temporary load on the machine affects both alike.
    """
    with serve_directory(release_site) as release_url:
        playgrounds = [Playground(browser, url) for url in (site_url, release_url)]
        for description, name in HANDLES.items():
            medians = []
            for preset in PRESETS:
                for playground in playgrounds:
                    playground.select_preset(preset)
                sweeps = [
                    [playground.measure_frame_seconds(name) for playground in playgrounds]
                    for _ in range(SWEEP_COUNT)
                ]
                medians.append(np.median(sweeps, axis=0))
            ours, release = np.mean(medians, axis=0)
            yield Comparison(f"Frame while dragging {description}, against 0.3.0", ours, release, 2)
        for playground in playgrounds:
            playground.context.close()


def measure(browser, site_url):
    """Return measurements by description. A frame rate is that of the slowest handle and preset."""
    playground = Playground(browser, site_url)
    playground.devtools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
    slowed_rates = []
    for preset in PRESETS:
        playground.select_preset(preset)
        slowed_rates += [playground.measure_frame_rate(name) for name in HANDLES.values()]
    playground.devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})

    seconds_for_100_000, _ = playground.open_table(100_000)
    large_table_rates = [playground.measure_frame_rate(name) for name in ("right", "camera")]
    seconds_for_million, longest_task_ms = playground.open_table(1_000_000)
    playground.context.close()
    return {
        f"Frames a second, CPU slowed {CPU_SLOWDOWN}×": min(slowed_rates),
        "Frames a second, 100,000 rows": min(large_table_rates),
        "Opening 100,000 rows (s)": seconds_for_100_000,
        "Opening 1,000,000 rows (s)": seconds_for_million,
        "Longest pause of the page meanwhile (ms)": longest_task_ms,
        "Live figure code in a lesson, gzipped (KB)": measure_script_kilobytes(browser, site_url),
    }


def measure_script_kilobytes(browser, site_url):
    """Return the gzipped size of the script that runs a lesson's live figures."""
    with browser.new_page() as page:
        with page.expect_response("**/figures-*.js") as script:
            page.goto(f"{site_url}lessons/cost-landscape/")
        return len(gzip.compress(script.value.body())) / 1000


if __name__ == "__main__":
    site_path, release_site_path = map(Path, sys.argv[1:])
    with serve_directory(site_path) as url, sync_playwright() as playwright:
        print(Comparison.HEADER)
        for row in compare_with_release(launch_chromium(playwright), url, release_site_path):
            print(row, flush=True)
