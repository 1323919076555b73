"""The usual demo, as the baseline: Gradio around `transformers` pipelines, on the same models."""

from typing import Any

import gradio as gr
from peft import PeftModel
from transformers import AutoModelForSequenceClassification as ForSequences
from transformers import AutoModelForTokenClassification as ForTokens
from transformers import pipeline

from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG

NEW_TOKENS = 40


def load(task: Any, key: str, **options: Any) -> Any:
    folder = store.locate(CATALOG[key])
    model: Any = str(folder)
    if (base := store.base_of(folder)) and (manifest := store.manifest(CATALOG[key])):
        kind = ForTokens if task == "ner" else ForSequences
        labels = dict(enumerate(manifest.config["labels"]))
        network = kind.from_pretrained(store.locate(base), id2label=labels)
        model = PeftModel.from_pretrained(network, str(folder)).merge_and_unload()
    return pipeline(task, model=model, tokenizer=str(folder), device="cpu", **options)


def pipelines() -> dict[str, Any]:
    found = {"generation-en": load("text-generation", "lm-gpt2-en")}
    for language in ("en", "zh"):
        found[f"sentiment-{language}"] = load("text-classification", f"sentiment-bert-{language}")
        found[f"entities-{language}"] = load(
            "ner", f"ner-bert-{language}", aggregation_strategy="first"
        )
    return found


def generate(writer: Any, prompt: str, tokens: int = NEW_TOKENS, **options: Any) -> Any:
    return writer(prompt, max_new_tokens=tokens, do_sample=True, top_k=50, top_p=0.95, **options)


def build() -> gr.Blocks:
    def answering(name: str, run: Any) -> Any:
        writes = name.startswith("generation")
        return lambda text: f"{text}\n{generate(run, text) if writes else run(text)}"

    with gr.Blocks(analytics_enabled=False) as demo:
        for name, run in pipelines().items():
            with gr.Tab(name):
                text = gr.Textbox(elem_id=f"{name}-text")
                gr.Button(elem_id=f"{name}-run").click(answering(name, run), text, gr.Textbox())
    blocks: gr.Blocks = demo
    return blocks


if __name__ == "__main__":
    build().launch()
