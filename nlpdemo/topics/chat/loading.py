"""Which instruction-tuned model a message goes to. The built-in one reads English only."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.catalog import Entry
from nlpdemo.models.tasks import CHAT
from nlpdemo.text.language import check_language, detect
from nlpdemo.topics.chat.template import Template

if TYPE_CHECKING:  # importing it would import torch
    from nlpdemo.topics.chat.model import ChatModel


def reads(language: str) -> bool:
    """Whether there is a model for messages in this language. Nothing is downloaded to find out."""
    return language == "en" or (language == "zh" and store.is_replaced("chat-zh"))


def message_language(message: str, language: str | None = None) -> str:
    """A message with no letters, such as "2 + 2 = ?", counts as English."""
    found = check_language(language) or detect(message) or "en"
    if not reads(found):
        raise InputError("unsupported_language" if reads("zh") else "chat_english_only")
    return found


def entry(language: str) -> Entry:
    """The operator's model for Chinese answers English too, unless they have set one for each."""
    own = language == "zh" or store.is_replaced("chat-en") or not reads("zh")
    return store.find(CHAT, "instruct", language if own else "zh")


def template_alone() -> Template:
    """The built-in model's template, for which only its tokenizer is downloaded."""
    return store.load(store.configured("bpe-chat"), Template)


def chat_model(language: str) -> ChatModel:
    model: ChatModel = store.model_for(CHAT, entry(language))
    return model
