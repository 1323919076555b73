"""Named entities by BERT, beside the three methods before it, and the working of those."""

import gradio as gr

from nlpdemo import api as api
from nlpdemo import limits as limits
from nlpdemo.models import store as store
from nlpdemo.models.tasks import TAG_ENTITIES as TAG_ENTITIES
from nlpdemo.sequence.bio import impossible as impossible
from nlpdemo.sequence.protocol import spellings as spellings
from nlpdemo.sequence.units import tagging_units as tagging_units
from nlpdemo.sequence.viterbi import viterbi as viterbi
from nlpdemo.text.language import model_language as model_language
from nlpdemo.text.sentences import sentences as sentences
from nlpdemo.topics.tagging import traces as traces
from nlpdemo.topics.tagging.entities import classic_model as classic_model
from nlpdemo.topics.tagging.entities import disputes as disputes
from nlpdemo.topics.tagging.entities import interleave as interleave
from nlpdemo.ui.core.cache import cached as cached
from nlpdemo.ui.core.jobs import Update as Update
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.panel import text_language as text_language
from nlpdemo.ui.core.view import Context as Context
from nlpdemo.ui.core.wiring import Wiring


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.view_switch()
    panel.main_text("text")
    panel.examples()
    panel.output("result")
    with panel.folded("options"):
        panel.language_field()
    panel.explanation()
    return Wiring(panel)
