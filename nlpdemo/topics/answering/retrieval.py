"""The passages that go from a search to a model that reads or writes."""

from dataclasses import dataclass

from nlpdemo.topics.answering.extraction import is_readable
from nlpdemo.topics.search.ranking import Searching

LOOKED_AT = 20  # hits, among which to find some that the model can read


@dataclass(frozen=True)
class Retrieved:
    passages: dict[int, str]  # by their index in the collection, best first
    passed_over: list[int]  # better ones, in a language that the model cannot read


def retrieve(search: Searching, method: str, count: int, bilingual: bool = False) -> Retrieved:
    """Search crosses languages, but most models need a passage in the question's own."""
    passages: dict[int, str] = {}
    passed_over: list[int] = []
    for hit in search.hits(method)[:LOOKED_AT]:
        if len(passages) == count:
            break
        passage = search.passages[hit.index]
        if bilingual or is_readable(search.query, passage):
            passages[hit.index] = passage
        else:
            passed_over.append(hit.index)
    return Retrieved(passages, passed_over)
