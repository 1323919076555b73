"""Writes each chapter's name over its first tab, in Gradio's own row of tabs."""

from collections.abc import Mapping, Sequence
from itertools import product

from nlpdemo.text.language import LANGUAGES
from nlpdemo.ui.core.strings import Strings


def css(chapters: Mapping[str, Sequence[str]]) -> str:
    """Only the words. Their look is in static/base.css."""
    every = [tab for tabs in chapters.values() for tab in tabs]
    rules = [f"#tabs {{ --tabs: {len(every)}; }}"]
    for (name, (first, *_)), language in product(chapters.items(), LANGUAGES):
        title = Strings(language)(f"common.chapters.{name}")
        # On a phone the last tabs are in a menu, where they have no ids.
        in_menu = f".overflow-dropdown > :nth-last-child({len(every) - every.index(first)})"
        for tab in (f'[data-tab-id="{first}"]', in_menu):
            rules.append(f'#tabs {tab}:lang({language})::before {{ content: "{title}" / ""; }}')
    return "\n".join(rules)
