"""Writes each chapter's name over its first tab, in Gradio's own row of tabs."""

from collections.abc import Mapping, Sequence
from itertools import product

from nlpdemo.text.language import LANGUAGES
from nlpdemo.ui.core.strings import Strings


def css(chapters: Mapping[str, Sequence[str]]) -> str:
    """Only the words. Their look is in static/base.css."""
    rules = []
    for (name, tabs), language in product(chapters.items(), LANGUAGES):
        title = Strings(language)(f"common.chapters.{name}")
        selector = f'#tabs [data-tab-id="{tabs[0]}"]:lang({language})::before'
        rules.append(f'{selector} {{ content: "{title}" / ""; }}\n')
    return "".join(rules)
