"""What a word can mean, how near two meanings are, and which one a sentence has."""

from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.wiring import Wiring


def build(panel: Panel) -> Wiring:
    panel.views_and_inputs()
    panel.examples()
    for name in ("result", "route", "choices"):
        panel.output(name)
    panel.explanation()
    return Wiring(panel)
