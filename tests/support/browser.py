"""Locate and launch the browsers. When run as a script, install those that are missing."""

import os
import shutil
import subprocess
import sys

# The executable names of each browser. The first of each is also its package on Debian.
CHROMIUM_NAMES = ("chromium", "chromium-browser")
HEADLESS_SHELL = "chromium-headless-shell"  # It opens a page in a third of Chromium's time.
HEADLESS_SHELL_NAMES = (HEADLESS_SHELL, *CHROMIUM_NAMES)
FIREFOX_NAMES = ("firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox")


def find_executable(names):
    """Return the path of the first of `names` that is on PATH, or None."""
    return next(filter(None, map(shutil.which, names)), None)


def launch_chromium(playwright, names=CHROMIUM_NAMES, args=()):
    """Launch the first of `names` that is on PATH, or else Playwright's own Chromium."""
    return playwright.chromium.launch(executable_path=find_executable(names), args=list(args))


def install_browsers():
    """Install the missing browsers with apt if possible, and otherwise with Playwright."""
    if os.geteuid() == 0 and shutil.which("apt-get"):
        browsers = (CHROMIUM_NAMES, (HEADLESS_SHELL,), FIREFOX_NAMES)
        if packages := [names[0] for names in browsers if not find_executable(names)]:
            environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
            subprocess.run(["apt-get", "update", "-qq"], check=True)
            subprocess.run(["apt-get", "install", "-yqq", *packages], check=True, env=environment)
    if not find_executable(CHROMIUM_NAMES):
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    if not find_executable(FIREFOX_NAMES):
        sys.exit("Some tests run in Firefox. Install it, and run this again.")


if __name__ == "__main__":
    install_browsers()
