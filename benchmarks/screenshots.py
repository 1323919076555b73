"""Draws the README's pictures again, from the running app."""

from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import chromium
from benchmarks.servers import OURS, serving

DOCS = Path(__file__).parent.parent / "docs"
LOCALES = {"en-US": "", "zh-CN": ".zh-CN"}


def main() -> None:
    expect.set_options(timeout=60_000)
    with serving(OURS) as server, sync_playwright() as playwright:
        server.warm_up()
        browser = chromium(playwright)
        for locale, suffix in LOCALES.items():
            page = browser.new_page(locale=locale, viewport={"width": 1280, "height": 720})
            page.goto(server.url)
            expect(page.locator(f"[lang={locale[:2]}] [data-tokenizer=bpe]")).to_be_visible()
            page.locator("[role=tab][data-tab-id=sentiment]").click()
            expect(page.locator("#sentiment-verdicts .influence")).to_have_count(2)
            page.wait_for_timeout(1000)
            page.screenshot(path=DOCS / f"screenshot{suffix}.png")

            page.locator("[role=tab][data-tab-id=tfidf]").click()
            page.locator("#tfidf-heading button").first.click()
            page.locator("#tfidf-lesson .onward").click()
            expect(page.locator("#tfidf-map")).to_contain_text("ln(3 / 3)")
            page.locator("[data-switch=projector]").click()
            page.wait_for_timeout(1000)
            page.screenshot(path=DOCS / f"lesson{suffix}.png")


if __name__ == "__main__":
    main()
