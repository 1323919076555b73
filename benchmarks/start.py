"""From launching the process to a usable page in Chromium, beside an empty Gradio app."""

import statistics
import time

from playwright.sync_api import Browser, sync_playwright

from benchmarks.browser import chromium
from benchmarks.servers import EMPTY, OURS, serving

ROUNDS = 5
DRAWN = "[data-tokenizer=bpe]"  # the last of the first tab's four results
CASES = {
    "An empty Gradio app": (EMPTY, "en-US", "button:text('Empty')"),
    "Ours, in English": (OURS, "en-US", DRAWN),
    "Ours, in Chinese": (OURS, "zh-CN", f"[lang=zh] {DRAWN}"),
}


def seconds(browser: Browser, arguments: list[str], locale: str, ready: str) -> float:
    with browser.new_context(locale=locale) as context:
        page, started = context.new_page(), time.perf_counter()
        with serving(arguments) as server:
            page.goto(server.url, wait_until="commit")
            handle = page.locator(ready)
            while not handle.count():  # Playwright's own waiting looks only twice a second
                time.sleep(0.03)
            return time.perf_counter() - started


def main() -> None:
    with sync_playwright() as playwright:
        browser = chromium(playwright)
        rounds = [[seconds(browser, *case) for case in CASES.values()] for _ in range(ROUNDS)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    print("| From launch to the first result | Seconds | Ratio |\n|---|---|---|")
    for name, median in zip(CASES, medians, strict=True):
        print(f"| {name} | {median:.1f} | {median / medians[0]:.2f} |")


if __name__ == "__main__":
    main()
