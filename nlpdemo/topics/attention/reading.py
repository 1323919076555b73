"""A text as BERT or GPT-2 takes it in, with a name for each token."""

from dataclasses import replace

from nlpdemo.errors import ModelError
from nlpdemo.models import store
from nlpdemo.models.tasks import FILL_MASK, WrongTask
from nlpdemo.text.byte_alphabet import spell
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.traditional import Script
from nlpdemo.topics.attention.heads import Attention, attend
from nlpdemo.topics.generation import loading

ARCHITECTURES = ("bert", "gpt2")


def attention(text: str, model: store.Source, language: str, most: int) -> Attention:
    """Of the first `most` tokens. A folder or a Hub id may be either kind of model."""
    is_decoder = model == "gpt2" or (model != "bert" and not _is_encoder(model, language))
    found = (_of_gpt2 if is_decoder else _of_bert)(normalise(text).text, model, language, most)
    return replace(found, tokens=list(Script(text).in_order(found.tokens)))


def _of_bert(text: str, model: store.Source, language: str, most: int) -> Attention:
    entry = store.find(FILL_MASK, model, language)
    encoder = store.model_for(FILL_MASK, entry)
    own = encoder.encode(text).ids
    ids = encoder.framed(own[: min(most - 2, encoder.window)])
    names = [encoder.tokenizer.id_to_token(token) or "" for token in ids]
    return attend(encoder, ids, names, entry.name, len(own) + 2 - len(ids), causal=False)


def _of_gpt2(text: str, model: store.Source, language: str, most: int) -> Attention:
    from nlpdemo.topics.generation.gpt2 import Gpt2

    writer = loading.choose(model, language)
    name = writer.entry.name if writer.entry else str(model)
    if not isinstance(decoder := writer.model, Gpt2):
        raise ModelError("no_attention", name=name)
    every = decoder.encode(text).tokens
    ids = every[: min(most, decoder.context)]
    names = [spell(decoder.token_bytes(token))[0] for token in ids]
    return attend(decoder.model, ids, names, name, len(every) - len(ids), causal=True)


def _is_encoder(model: store.Source, language: str) -> bool:
    try:
        store.model_for(FILL_MASK, store.find(FILL_MASK, model, language))
    except WrongTask:
        return False
    return True
