"""How far the built-in models' 8-bit answers lie from float32's, as last measured."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

_FILE = Path(__file__).with_suffix(".json")


@dataclass(frozen=True)
class Agreement:
    """From `python -m benchmarks.agreement`."""

    data: str
    count: int  # of texts, words or positions
    same: float  # the share with the same label, tag or top token
    typical: float  # the median of how far the probability that moved most has moved
    rarely_over: float  # its 99th percentile
    largest: float
    metric: str
    float32: float
    fast: float


@cache
def measured() -> dict[str, Agreement]:
    return {key: Agreement(**x) for key, x in json.loads(_FILE.read_text("utf-8")).items()}


def record(results: dict[str, Agreement]) -> None:
    content = {key: asdict(result) for key, result in (measured() | results).items()}
    _FILE.write_text(json.dumps(content, indent=1) + "\n", "utf-8", newline="\n")
