"""One article from a user's file."""

from pathlib import Path

from nlpdemo import limits
from nlpdemo.data import files
from nlpdemo.errors import InputError

# Some of these would decode as text, and their markup would then be summarized.
_FORMATTED = ".doc .docx .epub .htm .html .mht .odt .pages .pdf .rtf .wps .xls .xlsx".split()


def read_article(path: Path) -> str:
    if files.kind(path) in _FORMATTED:
        raise InputError("article_not_plain_text", name=path.name)
    text, most = files.read_text(path, limited=True).strip(), limits.ARTICLE_CHARACTERS
    if limits.is_blank(text):
        raise InputError("article_file_empty", name=path.name)
    if len(text) > most:
        raise InputError("article_file_too_long", name=path.name, length=len(text), most=most)
    return text
