"""Chromium, for the benchmarks, the screenshots and the tests."""

import shutil
from pathlib import Path

from playwright.sync_api import Browser, Playwright


def chromium(playwright: Playwright) -> Browser:
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
    if not Path(path).exists():
        raise FileNotFoundError("Put Chromium on PATH, or run `playwright install chromium`.")
    flags = ["--disable-background-networking", "--enable-unsafe-swiftshader"]
    return playwright.chromium.launch(executable_path=path, args=flags)
