"""Which reader a question and a passage go to."""

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.tasks import ANSWER
from nlpdemo.text.language import check_language, detect, model_language
from nlpdemo.text.patterns import HAN
from nlpdemo.topics.answering.results import Answer
from nlpdemo.topics.search.ranking import check_query

SAMPLE = 1_000  # characters, which are enough to tell a passage's language


def answer(question: str, passage: str, model: store.Source, language: str | None) -> Answer:
    question = check_query(question)
    if limits.is_blank(limits.check_text(passage, limits.MODEL_CHARACTERS, allow_blank=True)):
        raise InputError("no_passages")
    language = check_language(language) or shared_language(question, passage)
    if (model, language) == ("distilbert", "zh"):
        raise InputError("no_chinese_distilbert")
    reader = store.model_for(ANSWER, store.find(ANSWER, model, language))
    found: Answer = reader.answer(question, passage, language)
    return found


def shared_language(question: str, passage: str) -> str:
    if not is_readable(question, passage):
        is_chinese = model_language(passage[:SAMPLE]) == "zh"
        raise InputError("chinese_question_only" if is_chinese else "english_question_only")
    return model_language(question)


def is_readable(question: str, passage: str) -> bool:
    """By the reader of the question's language. The Chinese one also knows Latin letters."""
    asked, language = model_language(question), detect(passage[:SAMPLE])
    return language in (asked, None) or (asked == "zh" and bool(HAN.search(passage)))
