"""Every tab at its limit of input and past it, on a server whose memory is capped. Linux only."""

import asyncio
import random
import time
from typing import Any

import httpx
import psutil

from benchmarks.servers import OURS, Server, serving
from benchmarks.visitor import Visitor
from nlpdemo import limits
from nlpdemo.data import classroom

CAP = 5_000_000_000  # bytes of data
MODEL, TOKENIZER = limits.MODEL_CHARACTERS, limits.TOKENIZER_CHARACTERS

# A tab, the box to fill, its limit, the text's language, and other fields.
CASES: list[tuple[str, str, int, str, dict[str, Any]]] = [
    ("tokens", "text", TOKENIZER, "zh", {}),
    ("tokens", "text", MODEL, "zh", {"view": "merges", "merges": limits.MERGES}),
    ("tfidf", "documents", limits.CORPUS_CHARACTERS, "en", {}),
    ("vectors", "corpus", TOKENIZER, "zh", {"question": "learn", "window": 5, "negatives": 10}),
    ("sentiment", "text", MODEL, "zh", {}),
    ("entities", "text", MODEL, "zh", {"view": "all"}),
    ("generation", "prompt", MODEL, "en", {"length": limits.NEW_TOKENS}),
    ("generation", "prompt", MODEL, "en", {"view": "surprise"}),
    ("generation", "prompt", MODEL, "en", {"view": "beams", "width": 5, "depth": 12}),
    ("tokens", "text", MODEL, "zh", {"view": "segmenter"}),
    *(("grammar", "text", MODEL, "zh", {"view": x}) for x in ("dependencies", "constituents")),
    ("senses", "text", MODEL, "en", {"view": "context", "target": "room"}),
    ("attention", "text", MODEL, "en", {}),
    ("translation", "text", limits.TRANSLATED_CHARACTERS, "zh", {}),
]


def filling(length: int, language: str) -> str:
    """Lines of a thousand characters."""
    draw, reviews = random.Random(0), classroom.table(f"sample-reviews-{language}").texts
    lines = (" ".join(draw.sample(reviews, 100))[:999] for _ in range(length // 1000 + 1))
    return "\n".join(lines)[:length]


async def strain(server: Server) -> None:
    async with httpx.AsyncClient(base_url=server.url, timeout=300) as client:
        visitor = Visitor(client, (await client.get("/config")).json())

        async def outcome(tab: str, fields: dict[str, Any]) -> str:
            started, reply = time.perf_counter(), await visitor.press(tab, fields)
            kind = (
                "refused"
                if "the limit is" in reply
                else "FAILED"
                if "alert" in reply
                else "answered"
            )
            return f"{kind} in {time.perf_counter() - started:.1f} s"

        print("| Tab | Characters | At the limit | One more |\n|---|---|---|---|")
        for tab, box, most, language, fields in CASES:
            texts = (filling(length, language) for length in (most, most + 1))
            cells = [await outcome(tab, fields | {box: text}) for text in texts]
            name = " ".join([tab, fields.get("view", fields.get("question", ""))]).strip()
            print(f"| {name} ({language}) | {most:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    with serving(OURS) as running:
        running.process.rlimit(psutil.RLIMIT_DATA, (CAP, CAP))
        running.warm_up()
        asyncio.run(strain(running))
