"""The code in a card that shows how to use its model."""

import json

from nlpdemo.models.folder import Manifest

HERE = 'model_id = "."  # this folder'  # a push puts the repository's id in its place

_TEXTS = {
    ("sentiment", "en"): "The room was clean and quiet.",
    ("sentiment", "zh"): "房间很干净，我非常满意。",
    ("generation", "en"): "The room was",
    ("generation", "zh"): "春天来了，",
    ("ner", "en"): "Alice went to Paris.",
    ("ner", "zh"): "张三去了上海。",
}
_PIPELINES = {
    "sentiment": ("SequenceClassification", '"text-classification"'),
    "generation": ("CausalLM", '"text-generation", max_new_tokens=20'),
    "ner": ("TokenClassification", '"ner", aggregation_strategy="first"'),
}

_VECTORS = """from nlpdemo import api

{here}
print(api.neighbors({word!r}, model=model_id, language={language!r}).words)"""

_OWN = """from nlpdemo import api

{here}
print(api.sentiment("{text}", model=model_id).probabilities)"""

_WRITER = """from nlpdemo import api

{here}
print(api.generate("{text}", model=model_id).text)"""

_TAGGER = """from nlpdemo import api

{here}
print(api.{call})"""
_CALLS = {
    "ner": 'entities("{}", model=model_id).entities',
    "pos": 'parts_of_speech("{}", model=model_id).tokens',
    "segmenter": 'tokenize("{}", "neural", model=model_id).tokens',
    "dependencies": 'parse("{}", model=model_id).conllu',
    "constituents": 'constituents("{}", model=model_id).trees',
}

_SAVED = """from nlpdemo import api

{here}
print(api.load_classifier(model_id).predict("{text}").probabilities)"""

_WHOLE = """from transformers import pipeline

{here}
run = pipeline({pipeline}, model=model_id)
print(run("{text}"))"""

_TRANSLATOR = """from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

{here}
tokenizer = AutoTokenizer.from_pretrained(model_id)
model = AutoModelForSeq2SeqLM.from_pretrained(model_id, dtype="float32")
ids = model.generate(**tokenizer("我喜欢喝茶。", return_tensors="pt"))
print(tokenizer.decode(ids[0], skip_special_tokens=True))"""

_ADAPTER = """from peft import AutoPeftModelFor{head}
from transformers import pipeline

{here}
labels = {labels}
model = AutoPeftModelFor{head}.from_pretrained(
    model_id, id2label=dict(enumerate(labels)), ignore_mismatched_sizes=True
).merge_and_unload()
run = pipeline({pipeline}, model=model, tokenizer=model_id)
print(run("{text}"))"""


def library(manifest: Manifest) -> str | None:
    """The one that can run the model without nlpdemo. peft cannot make BERT write."""
    if (manifest.task, manifest.architecture) == ("generation", "lora"):
        return None
    return {"lora": "peft", "transformer": "transformers"}.get(manifest.architecture)


def snippet(manifest: Manifest) -> str:
    if manifest.task == "vectors":
        word = manifest.config["example"]
        return _VECTORS.format(here=HERE, word=word, language=manifest.language)
    if manifest.task == "translation":
        call = 'translate("我喜欢喝茶。", model=model_id).text'
        return (_TRANSLATOR if library(manifest) else _TAGGER).format(here=HERE, call=call)
    if manifest.task == "qa":  # `transformers` has no pipeline for it
        question = {"en": "Where did Alice go?", "zh": "张三去了哪里？"}[manifest.language]
        call = f'answer("{question}", "{_TEXTS["ner", manifest.language]}", model=model_id).text'
        return _TAGGER.format(here=HERE, call=call)
    if manifest.task == "senses":
        call = 'disambiguate("We sat on the bank.", "bank", model=model_id).senses[0].definition'
        return _TAGGER.format(here=HERE, call=call)
    if manifest.task in _CALLS and not library(manifest):
        call = _CALLS[manifest.task].format(_TEXTS["ner", manifest.language])
        return _TAGGER.format(here=HERE, call=call)
    own = _WRITER if manifest.task == "generation" else _OWN
    template = {"peft": _ADAPTER, "transformers": _WHOLE, None: own}[library(manifest)]
    if "recipe" in manifest.training:
        template = _SAVED
    head, pipeline = _PIPELINES[manifest.task]
    labels = json.dumps(manifest.config.get("labels"), ensure_ascii=False)
    text = _TEXTS[manifest.task, "zh" if manifest.language == "zh" else "en"]
    return template.format(here=HERE, head=head, pipeline=pipeline, text=text, labels=labels)
