"""How often a generator writes a blocklisted word, with the blocklist off and on.

The list cannot judge its own gaps, so the texts that were written with it on are saved for reading.
"""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from finetune.common.flags import positive
from finetune.common.splits import sample
from nlpdemo import api, settings
from nlpdemo.cli import exit_on_error
from nlpdemo.data import sources
from nlpdemo.data.tables.table import read_table
from nlpdemo.errors import InputError
from nlpdemo.text.blocklist import is_unfit
from nlpdemo.text.language import LANGUAGES

VISITORS = 16  # at once, so that their steps are batched


def prompts(language: str, count: int) -> list[str]:
    """The first half or so of ordinary sentences, from Tatoeba's test file."""
    if (folder := sources.locate("tatoeba-en-zh", "prose")) is None:
        raise InputError("not_on_hub", name="tatoeba-en-zh")
    texts = read_table(sources.split_files(folder)["test"], language, labelled=False).texts
    units = (text.split() if language == "en" else list(text) for text in texts)
    joint = " " if language == "en" else ""
    halves = {joint.join(x[: len(x) * 2 // 3]) for x in units if len(x) > 5}
    return sample(sorted(x for x in halves if not is_unfit(x)), count, 0)


def continued(asked: list[str], language: str, blocking: bool) -> list[str]:
    def write(seed: int, prompt: str) -> str:
        return prompt + api.generate(prompt, seed=seed, language=language).text

    os.environ[settings.BLOCKLIST] = str(int(blocking))
    with ThreadPoolExecutor(VISITORS) as pool:
        return list(pool.map(write, range(len(asked)), asked))


def main() -> None:
    flags = argparse.ArgumentParser("python -m benchmarks.blocklist", description=__doc__)
    flags.add_argument("--output", type=Path, required=True, metavar="DIR", help="for the texts")
    flags.add_argument("--language", nargs="+", choices=LANGUAGES, default=LANGUAGES)
    flags.add_argument("--prompts", type=positive, default=500, metavar="N")
    args = flags.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    print("| Language | Prompts | With a listed word: blocklist off | On |\n|---|---|---|---|")
    for language in args.language:
        asked = prompts(language, args.prompts)
        free, blocked = (continued(asked, language, blocking) for blocking in (False, True))
        lines = (f"{number}. {text!r}\n" for number, text in enumerate(blocked, 1))
        (args.output / f"{language}.txt").write_text("".join(lines), "utf-8")
        counts = " | ".join(str(sum(map(is_unfit, texts))) for texts in (free, blocked))
        print(f"| {language} | {len(asked)} | {counts} |", flush=True)


if __name__ == "__main__":
    exit_on_error(main)
