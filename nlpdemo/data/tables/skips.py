"""Which rows of a file were not read, and why, in words."""

from collections import defaultdict
from collections.abc import Iterable

from nlpdemo.errors import messages


def describe(skipped: Iterable[tuple[int, str]], unit: str, language: str = "en") -> list[str]:
    """From each row's line and reason, a sentence for each reason, with all of its lines."""
    lines = defaultdict[str, list[int]](list)
    for line, reason in skipped:
        lines[reason].append(line)
    return [
        messages()[f"row_{reason}"][language].format(where=where(numbers, unit, language))
        for reason, numbers in lines.items()
    ]


def where(lines: list[int], unit: str, language: str = "en") -> str:
    """Such as "Lines 3, 7–9"."""
    runs: list[list[int]] = []
    for line in lines:
        if runs and line == runs[-1][-1] + 1:
            runs[-1][1:] = [line]
        else:
            runs.append([line])
    listed = ("、" if language == "zh" else ", ").join("–".join(map(str, run)) for run in runs)
    return messages()[f"at_{unit}{'s' * (len(lines) > 1)}"][language].format(lines=listed)
