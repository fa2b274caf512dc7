"""Operate a live figure as a reader would, and read what it shows.

A `figure` is the Playwright locator of a `[data-live]` element. Positions are NumPy arrays of
(x, y) in CSS pixels, relative to the viewport.
"""

import numpy as np
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

# A canvas does not retain its text, so this records the strings drawn on it in `canvas.texts`.
RECORD_CANVAS_TEXTS = """
    const prototype = CanvasRenderingContext2D.prototype;
    const { fillText, clearRect, drawImage } = prototype;
    prototype.drawImage = function (source, ...rest) {
        this.canvas.texts = [...source.texts ?? []];
        drawImage.call(this, source, ...rest);
    };
    prototype.clearRect = function (...rectangle) {
        this.canvas.texts = [];
        clearRect.apply(this, rectangle);
    };
    prototype.fillText = function (text, ...rest) {
        (this.canvas.texts ??= []).push(text);
        fillText.call(this, text, ...rest);
    };
"""
FIND_PIXELS = """(view, colorName) => {
    const canvas = view.querySelector("canvas");
    const bounds = canvas.getBoundingClientRect();
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.fillStyle = getComputedStyle(view).getPropertyValue(`--${colorName}`);
    const rgb = copy.fillStyle.match(/\\w\\w/g).map((hex) => parseInt(hex, 16));
    copy.drawImage(canvas, 0, 0);
    const { data, width } = copy.getImageData(0, 0, canvas.width, canvas.height);
    const scale = bounds.width / width;
    const positions = [];
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
        const isOpaque = data[4 * pixel + 3] > 250;
        const isNear = (expected, channel) => Math.abs(data[4 * pixel + channel] - expected) < 4;
        if (isOpaque && rgb.every(isNear)) {
            const [column, row] = [pixel % width, Math.floor(pixel / width)];
            positions.push([bounds.x + column * scale, bounds.y + row * scale]);
        }
    }
    return positions;
}"""
# Red pixels that are farther apart than this in x belong to different data points.
MIN_POINT_GAP_PX = 3
# The fractions of a swipe's distance at which the finger reports its position.
SWIPE_FRACTIONS = (0.06, 0.12, 0.3, 0.6, 1)
# A finger that rests this long before it lifts starts no momentum scrolling.
SWIPE_REST_MS = 120
# A large table is read slowly on a busy machine.
TABLE_TIMEOUT_MS = 30_000


def open_figure(page, url, name):
    """Go to `url`, and return the figure called `name` once it has been drawn."""
    page.add_init_script(RECORD_CANVAS_TEXTS)
    page.goto(url)
    figure = page.locator(f'[data-live="{name}"]')
    figure.locator("[data-handle]").first.wait_for(state="attached")
    return figure


def read_output(figure, name):
    """Return the unrounded number in the output called `name`."""
    return float(figure.locator(f"output[name={name}]").get_attribute("data-value"))


def read_parameters(figure):
    """Return (w, b) from the number fields, which round a long value to four digits."""
    return tuple(float(figure.locator(f"input[name={name}]").input_value()) for name in "wb")


def press_button(figure, label):
    figure.get_by_role("button", name=label, exact=True).click()


def get_view(figure, name):
    return figure.locator(f'[data-view="{name}"]')


def get_handle(figure, name):
    return figure.locator(f'[data-handle="{name}"]')


def read_canvas_texts(figure, view_name):
    """Return the strings that are drawn on a view's canvas."""
    return get_view(figure, view_name).locator("canvas").evaluate("canvas => canvas.texts")


def scroll_to_center(element):
    """Scroll `element` to the middle of the viewport, and return the position of its center."""
    element.evaluate("element => element.scrollIntoView({ block: 'center' })")
    box = element.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def find_pixels(figure, view_name, color_name):
    """Return the centers of a view's opaque pixels in the CSS color `--<color_name>`."""
    view = get_view(figure, view_name)
    scroll_to_center(view)
    return np.reshape(view.evaluate(FIND_PIXELS, color_name), (-1, 2)) + 0.5


def find_star(figure, view_name):
    """Return the position of the star that marks the minimum."""
    return find_pixels(figure, view_name, "success").mean(axis=0)


def find_data_point(figure, index):
    """Return the position of a data point. `index` counts the points from the left."""
    pixels = find_pixels(figure, "fit", "data")
    pixels = pixels[pixels[:, 0].argsort()]
    point_starts = np.flatnonzero(np.diff(pixels[:, 0]) > MIN_POINT_GAP_PX) + 1
    return np.split(pixels, point_starts)[index].mean(axis=0)


def drag(page, start, by, steps=3):
    """Drag the mouse from the position `start` by the offset `by`, in `steps` moves."""
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*(start + by), steps=steps)
    page.mouse.up()


def swipe(page, start, by, pause=0):
    """Touch at `start`, wait `pause` milliseconds, and move the finger by the offset `by`."""
    devtools = page.context.new_cdp_session(page)

    def send_touch(event_type, positions):
        points = [{"x": x, "y": y} for x, y in positions]
        devtools.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})

    send_touch("touchStart", [np.asarray(start, dtype=float)])
    page.wait_for_timeout(pause)
    for fraction in SWIPE_FRACTIONS:
        send_touch("touchMove", [start + fraction * np.array(by, dtype=float)])
    page.wait_for_timeout(SWIPE_REST_MS)
    send_touch("touchEnd", [])
    page.evaluate("new Promise(requestAnimationFrame)")


def open_table(figure, text, rows, name="table.csv"):
    """Open a CSV file with this `text` in the playground, and wait until it shows `rows` rows."""
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    figure.locator("[type=file]").set_input_files(file)
    expect(figure.locator("[name=rows]")).to_have_text(f"{rows:,}", timeout=TABLE_TIMEOUT_MS)
