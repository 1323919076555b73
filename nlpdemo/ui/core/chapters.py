"""Writes each chapter's name over its first tab, in Gradio's own row of tabs."""

from collections.abc import Mapping, Sequence
from itertools import product

from nlpdemo.text.language import LANGUAGES
from nlpdemo.ui.core.strings import Strings


def css(chapters: Mapping[str, Sequence[str]]) -> str:
    """Only the words. Their look is in static/base.css."""
    rules = [f"#tabs {{ --tabs: {sum(map(len, chapters.values()))}; }}"]
    for (name, tabs), language in product(chapters.items(), LANGUAGES):
        title = Strings(language)(f"common.chapters.{name}")
        # On a phone Gradio brings the open tab into the row, away from the rest of its chapter.
        first, *later = ids = [f'[data-tab-id="{tab}"]' for tab in tabs]
        apart = [f"{tab}:not({before} + *)" for before, tab in zip(ids, later, strict=False)]
        for tab in (first, *apart):
            rules.append(f'#tabs {tab}:lang({language})::before {{ content: "{title}" / ""; }}')
    return "\n".join(rules)
