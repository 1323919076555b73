"""Hold what the lessons and the page say about the training data to that data.

Each claim quotes its words in both languages, with any figure worked out from the data. So it fails
if the data changes, and also if the words do. tests/test_claims.py has those that need no corpus.
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from benchmarks.summaries import DATA as SUMMARIZED
from benchmarks.summaries import mean_rouge, pairs
from finetune.common import data, prose
from finetune.common.defaults import (
    NEWS_ENTITIES,
    SENTIMENT,
    TREEBANKS,
)
from nlpdemo.cli import exit_on_error
from nlpdemo.data import classroom, sources
from nlpdemo.models.catalog import SHIPPED
from nlpdemo.models.folder import read_manifest
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.segmentation import segment
from nlpdemo.topics.senses.wordnet import chinese, english
from nlpdemo.ui.classroom import lessons
from nlpdemo.ui.core.strings import catalogue


@dataclass(frozen=True)
class Claim:
    place: (
        str  # a lesson's file, such as "train.toml", or a string's key, such as "tokens.how.value"
    )
    en: str
    zh: str
    true: bool = True  # for words that hold no figure: whether the data bears them out
    evidence: str = ""

    def fault(self) -> str:
        """What is wrong with it, if anything."""
        for language, quoted in {"en": self.en, "zh": self.zh}.items():
            if quoted not in wording(self.place, language):
                return f"{self.place} does not say “{quoted}”."
        return "" if self.true else f"“{self.en}” is not so: {self.evidence}"


def wording(place: str, language: str) -> str:
    if not place.endswith(".toml"):
        return catalogue()[place][language]
    lesson = lessons.read_lesson(lessons.BUILT_IN[place], [place.removesuffix(".toml")])
    texts = [text for step in lesson.steps for text in (step.predict, step.explain)]
    texts += [text for task in lesson.exercises for text in (task.question, task.answer)]
    return "\n".join(text[language] for text in texts)


def sst2() -> Iterator[Claim]:
    rows = sources.tables("sst2", data.FOUND)["train"].texts
    phrase = sum(bool(re.search(r"\bnot good\b", row)) for row in rows)
    negated = sum(bool(re.search(r"\bnot\b|n't\b", row)) for row in rows) / len(rows)
    yield Claim(
        "sentiment.toml",
        f"“not good” is in only {phrase} of the {len(rows):,} rows of SST-2",
        f"{len(rows):,} 条数据里只有 {phrase} 条含有 not good",
    )
    yield Claim(
        "sentiment.toml", f"{negated:.0%} of the rows have a “not”", f"n't 的占 {negated:.0%}"
    )


def reviews() -> Iterator[Claim]:
    labels = classroom.table("chnsenticorp-hotel").labels
    commonest = max(Counter(labels).values()) / len(labels)
    yield Claim("train.toml", f"scores about {commonest:.0%}", f"能得约 {commonest:.0%}")

    for language, names in SENTIMENT.items():
        rows = sum(len(splits.train) for splits in data.reviews(names))
        lstm, bert = (_rows_learnt(f"sentiment-{model}-{language}") for model in ("lstm", "bert"))
        yield Claim(
            "sentiment.budget",
            "the LSTM learnt from every training row, and BERT from a sample",
            "LSTM 用了全部训练数据，BERT 只用了其中一部分",
            bert < lstm and abs(lstm - rows) < rows / 100,
            f"the LSTM had {lstm:,} and BERT {bert:,} of {rows:,}",
        )


def _rows_learnt(key: str) -> int:
    manifest = read_manifest(SHIPPED / key)
    return int(manifest.training["rows"]) if manifest else 0


def entities() -> Iterator[Claim]:
    news = {x: data.sentences(names)[0].train for x, names in NEWS_ENTITIES.items()}
    names = [row.as_typed("en")[0][a:b] for row in news["en"] for _, a, b in row.spans("en")]
    capitalised = sum(name != name.lower() for name in names) / len(names)
    words = ("nearly every name in the news that it learnt from had a capital", "几乎都是大写开头")
    yield Claim("entities.toml", *words, capitalised > 0.98, f"{capitalised:.2%} have one")

    pairs = (pair for row in news["en"] for pair in pairwise([*row.tags, "O"]))
    following = Counter(after for before, after in pairs if before == "B-PER")
    share = following["I-PER"] / following.total()
    words = ("a surname tends to follow a first name", "名字后面往往跟着姓")
    yield Claim("entities.toml", *words, share > 0.5, f"I-PER follows {share:.0%} of B-PER")

    for language, rows in news.items():
        text = normalise("\n".join(row.as_typed(language)[0] for row in rows)).text
        decades = Counter(re.findall(r"(?<!\d)(19\d|20\d)\d(?!\d)", text))
        share = decades["199"] / decades.total()
        words = ("news of the 1990s", "九十年代的新闻")
        evidence = f"{share:.0%} of the years in the {language} data"
        yield Claim("entities.how.value", *words, share > 0.5, evidence)


def treebank() -> Iterator[Claim]:
    rows = data.treebank_parts(TREEBANKS["zh"][0])["train"]
    theirs = sum(len(row.words) for row in rows)
    ours = sum(len(segment(row.as_typed("zh")[0])) for row in rows)
    words = ("the treebank cuts words shorter", "树库的词切得更短")
    yield Claim("grammar.how.value", *words, theirs > ours, f"{theirs:,} words to jieba's {ours:,}")
    tags = [t for row in rows for word, t in zip(row.words, row.tags, strict=True) if word == "的"]
    share = sum(tag.startswith("SCONJ") for tag in tags) / len(tags)
    words = ("often counts 的 as a subordinator", "常把“的”算作从属连词")
    yield Claim("grammar.how.value", *words, share > 0.25, f"{share:.0%} of the time")


def wordnet() -> Iterator[Claim]:
    synsets = list(english().all_synsets())
    count = len(synsets)
    yield Claim("senses.how.value", f"{count:,} **synsets**", f"{count:,} 个**同义词集**")
    share = sum(bool(chinese().lemmas(synset)) for synset in synsets) / count
    words = ("about a third of the synsets", "大约三分之一的同义词集")
    yield Claim("senses.how.value", *words, 0.3 < share < 0.37, f"{share:.0%} have a Chinese word")


def wikipedia() -> Iterator[Claim]:
    paragraphs = [paragraph.lower() for paragraph in prose.lines("wiki-en")["train"]]

    def company(word: str, *kinds: str) -> list[int]:
        """How many of its uses have, within ten words, one of each kind's words."""
        uses = []
        for words in (re.findall(r"\w+", text) for text in paragraphs if word in text):
            uses += [set(words[max(i - 10, 0) : i + 11]) for i, x in enumerate(words) if x == word]
        return [sum(not near.isdisjoint(kind.split()) for near in uses) for kind in kinds]

    money, river = company(
        "bank",
        "money loan credit deposit interest currency financial investment",
        "river rivers stream creek canal shore lake water",
    )
    words = ("Money, the commoner one in the training text", "这个意思在语料里更常见")
    yield Claim("vectors.toml", *words, money > river, f"{money:,} uses against {river:,}")

    counts = [company(job, "she her hers", "he him his") for job in ("nurse", "doctor")]
    nurse, doctor = (she / (she + he) for she, he in counts)
    words = ("who was written about in which job", "语料里怎样写男女的职业")
    evidence = f"{nurse:.0%} of the pronouns near “nurse” are female, {doctor:.0%} near “doctor”"
    yield Claim("vectors.toml", *words, nurse > 2 * doctor, evidence)


def summaries() -> Iterator[Claim]:
    beats = ("the first sentences also beat TextRank", "“开头几句”都胜过 TextRank")
    level = ("On Weibo's short posts the two are level", "两者打成平手")
    for name in SUMMARIZED:
        lead, ranked = (mean_rouge(name, x, pairs(name)) for x in ("lead", "textrank"))
        gaps = [a - b for a, b in zip(lead, ranked, strict=True)]
        words, true = (
            (level, max(map(abs, gaps)) < 1) if name == "lcsts" else (beats, min(gaps) > 1)
        )
        yield Claim("summaries.toml", *words, true, f"{name}: {lead[0]:.1f} to {ranked[0]:.1f}")


CHECKS: dict[str, Callable[[], Iterator[Claim]]] = {
    check.__name__: check
    for check in (sst2, reviews, entities, treebank, wordnet, wikipedia, summaries)
}


def main(argv: Sequence[str] | None = None) -> None:
    flags = argparse.ArgumentParser("python -m benchmarks.claims", description=__doc__)
    flags.add_argument("--only", nargs="+", choices=list(CHECKS), default=list(CHECKS))
    faults = 0
    for name in flags.parse_args(argv).only:
        for claim in CHECKS[name]():
            faults += bool(fault := claim.fault())
            held = f"ok     {claim.place}: “{claim.en}” {claim.evidence}".rstrip()
            print(f"WRONG  {fault}" if fault else held)
    if faults:
        raise SystemExit(f"The words and the data disagree. Claims at fault: {faults}.")


if __name__ == "__main__":
    exit_on_error(main)
