"""Word vectors: questions to put to them, and how they are learnt."""

from collections.abc import Iterator

import gradio as gr

from nlpdemo import limits
from nlpdemo.topics.vectors.skip_gram import EPOCHS, MOST_NEGATIVES, WIDEST_WINDOW
from nlpdemo.ui.core.jobs import View
from nlpdemo.ui.core.panel import Fields, Panel
from nlpdemo.ui.core.wiring import Context, Wiring
from nlpdemo.ui.tabs.vectors.form import Form
from nlpdemo.ui.tabs.vectors.learning import watch
from nlpdemo.ui.tabs.vectors.questions import QUESTIONS, answer


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.segments("question", [*QUESTIONS, "learn"])
        panel.field(gr.Checkbox, "own", container=False, elem_classes="for-query")
        panel.field(gr.Checkbox, "exclude", value=True, container=False, elem_classes="for-analogy")
        panel.field(gr.Checkbox, "solid", container=False, elem_classes="for-map")
    with gr.Row(elem_classes="ask words"):
        # static/tabs.css shows only the boxes of the chosen question.
        for question, names in QUESTIONS.items():
            for name in names:
                wide = name == "words"
                panel.field(
                    gr.Textbox,
                    name,
                    max_lines=1,
                    min_width=220 if wide else 80,
                    scale=4 if wide else 1,
                    elem_classes=f"for-{question}",
                )
        panel.field(
            gr.Textbox, "corpus", lines=2, max_lines=2, autoscroll=False, elem_classes="for-learn"
        )
        panel.button("run")
    panel.examples()
    with gr.Row(elem_classes="for-training"):
        panel.stepper("epoch", EPOCHS, EPOCHS)
        panel.stepper("negatives", MOST_NEGATIVES, 5)
        panel.stepper("window", WIDEST_WINDOW, 2, first=1)
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            panel.output("ranking")
        with gr.Column(scale=3, min_width=300):
            panel.plot("map")
    panel.output("about")
    panel.explanation()
    return Wiring(panel, Form, show, writes=["epoch"], places=["sentence", "word"], uses=uses)


def uses(fields: Fields) -> set[str]:
    question, training = fields["question"], {"corpus", "epoch", "negatives", "window"}
    if question == "learn":
        return {"question", *training}
    switches = {"analogy": {"exclude", "solid"}, "axis": set()}.get(question, {"solid"})
    return {
        "question",
        "own",
        *QUESTIONS[question],
        *switches,
        *(training if fields["own"] else ()),
    }


def show(form: Form, context: Context) -> Iterator[View]:
    question = limits.check_choice("question", form.question, [*QUESTIONS, "learn"])
    return (answer if question in QUESTIONS else watch)(form, context)
