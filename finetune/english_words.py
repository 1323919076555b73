"""Write the list of words by which a hyphen at the end of a line is kept or dropped."""

import re
from collections import Counter

from finetune.common import prose
from nlpdemo.cli import exit_on_error
from nlpdemo.text.line_breaks import ENGLISH_WORDS

WORDS = 50_000


def main() -> None:
    """A word that is more often written with a hyphen, as "well-being" is, is left out."""
    counts = Counter[str]()
    for passage in prose.lines("wiki-en")["train"]:
        counts.update(re.findall(r"\b[a-z]+(?:-[a-z]+)*\b", passage.lower()))
    closed_up = {word: word.replace("-", "") for word in counts if "-" in word}
    joined = {closed for word, closed in closed_up.items() if counts[word] > counts[closed]}
    for word in closed_up:  # "haired" is a word, though it hardly ever stands alone
        counts.update(dict.fromkeys(word.split("-")[1:], counts[word]))
    words = [word for word, _ in counts.most_common() if word.isalpha() and word not in joined]
    ENGLISH_WORDS.write_text("\n".join(sorted(words[:WORDS])) + "\n", "utf-8", newline="\n")


if __name__ == "__main__":
    exit_on_error(main)
