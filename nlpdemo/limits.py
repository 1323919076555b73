"""Every limit on input, and the checks that hold callers to them."""

import math
from collections.abc import Collection, Iterable
from numbers import Real

import regex

from nlpdemo.errors import InputError

TOKENIZER_CHARACTERS = 100_000
MODEL_CHARACTERS = 10_000
NEW_TOKENS = 256
DOCUMENTS = 10_000
CORPUS_CHARACTERS = 5_000_000
SENTIMENT_LINES = 200
DICTIONARY_WORDS = 1_000
WORD_CHARACTERS = 50
MAP_WORDS = 40
UPLOAD_BYTES = 20_000_000
UNPACKED_BYTES = 200_000_000
TABLE_ROWS = 100_000
TABLE_COLUMNS = 16_000  # a sheet of Excel has a few more
TABLE_CELLS = 20_000_000
KEPT_BYTES = 100_000_000  # of the tables and saved models that one visitor has uploaded
CLASSES = 50
VOCABULARY = 100_000
HIDDEN_UNITS = 256
EPOCHS = 200
PARAMETERS = 4_800_000  # so that any model that is downloaded can be uploaded again
RUNS = 20  # whose weights the page keeps for a visitor
REPLAY_BUDGETS = 10  # how many time budgets it may take to make a run again, on a busy server
ATTENTION_TOKENS = 64
GAPS = 5
SENTENCES = 12
RULES = 50
GRAMMAR_CHARACTERS = 2_000
CHART_WORDS = 14
TOY_TEXTS = 10
TOY_WORDS = 12
TRACED_TOKENS = 60
RECALL_WORDS = 6
RECALL_DISTANCE = 60
TRANSLATED_CHARACTERS = 2_000
TRANSLATED_TOKENS = 120  # of one sentence
QUERY_CHARACTERS = 2_000
QUESTION_TOKENS = 64
SEARCHED_CHARACTERS = 2_000_000  # encoding them takes minutes
ARTICLE_CHARACTERS = 20_000
ARTICLE_SENTENCES = 500
SUMMARIZED_TOKENS = 1_024  # that T5 reads at once. Its time and memory grow with their square
REFERENCE_CHARACTERS = 2_000
PROMPTED_ROWS = 40  # examples in a few-shot prompt, and rows that it is tested on
PROMPTED_LABELS = 8
MERGES = 100
LINK_CHARACTERS = 2_000
WAITING = 60  # jobs of one kind on one tab, running or waiting
JOBS = 150  # on all the tabs together
RESULTS = 1_000  # the most that `top=` may ask for

_VISIBLE = regex.compile(r"[^\s\p{C}]")
_SURROGATE = regex.compile(r"\p{Cs}")


def is_blank(text: str) -> bool:
    return not _VISIBLE.search(text)


def check_text(text: object, most: int, allow_blank: bool = False) -> str:
    text = "" if text is None else text
    if not isinstance(text, str):
        raise InputError("not_text", kind=type(text).__name__)
    if len(text) > most:
        raise InputError("text_too_long", length=len(text), most=most)
    if broken := _SURROGATE.search(text):
        raise InputError("broken_character", position=broken.start())
    if is_blank(text) and not allow_blank:
        raise InputError("empty_text")
    return text


def check_strings(name: str, value: object) -> list[str]:
    """A string is iterable too, and would pass for a list of its characters."""
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | dict):
        items = list(value)
        if all(isinstance(item, str) for item in items):
            return items
    raise InputError("not_a_list", name=name)


def check_count(count: int, most: int, code: str) -> None:
    if count > most:
        raise InputError(code, count=count, most=most)


def check_number(name: str, value: object, least: float, most: float) -> float:
    if not isinstance(value, Real) or isinstance(value, bool) or value < least or not value <= most:
        raise InputError("out_of_range", name=name, least=least, most=most)
    return float(value)


def check_integer(name: str, value: object, least: int, most: int) -> int:
    number = check_number(name, value, least, most)
    if number != math.floor(number):
        raise InputError("not_whole", name=name)
    return int(number)


def check_flags(**flags: object) -> None:
    """Over HTTP, "false" would otherwise count as true."""
    for name, value in flags.items():
        if value not in (True, False):
            raise InputError("not_a_flag", name=name)


def check_choice(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError("unknown_choice", name=name, choices=", ".join(choices))
    return value
