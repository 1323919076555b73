"""A class of forty on our page and on the stock app, and then our memory over 2,000 requests."""

import asyncio
import random
import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

import httpx
import numpy as np

from benchmarks.servers import OURS, STOCK, Server, serving
from benchmarks.visitor import Visitor
from nlpdemo.data import classroom

SECONDS = 120
PAUSE = (2.0, 6.0)  # between a result and the visitor's next click
MEMORY_REQUESTS = 2000

# Each visitor puts their own city in every text, so that a result shows whose it is.
CITIES = """
Oslo Lima Cairo Dublin Vienna Madrid Lisbon Athens Warsaw Prague Moscow Tokyo Seoul Delhi Sydney
Toronto Boston Denver Dallas Miami Geneva Munich Hamburg Naples Venice Glasgow Leeds Bristol
Perth Auckland Manila Bangkok Tehran Baghdad Havana Ottawa Helsinki Budapest Brussels Zurich
""".split()
BOTH_HAVE = ("sentiment", "entities", "generation")
LIGHT = ("tokens", "tfidf", "vectors")
TABS = (*LIGHT, *BOTH_HAVE, "grammar", "attention", "train")
LONG_TRAINING = {"data": "sample-reviews-zh", "model": "lstm", "epochs": 200, "attempt": ""}
_CITY = re.compile(rf"\b(?:{'|'.join(CITIES)})\b", re.IGNORECASE)


@dataclass
class Tally:
    waits: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: int = 0
    misdelivered: int = 0

    def percentile(self, tabs: tuple[str, ...]) -> float:
        return float(np.percentile([wait for tab in tabs for wait in self.waits[tab]], 95))


def request(tab: str, city: str, draw: random.Random, ours: bool) -> tuple[str, dict[str, Any]]:
    """Stock has only the English GPT-2, and only the English BERT has each city as one token."""
    language = "en" if tab in ("generation", "attention") else draw.choice(["en", "zh"])
    reviews = classroom.table(f"sample-reviews-{language}").texts
    text = f"{city}: {draw.choice([x for x in draw.sample(reviews, 9) if not _CITY.search(x)])}"
    if not ours:
        return f"{tab}-{language}", {"text": text}
    others = [x for x in draw.sample(reviews, 6) if not _CITY.search(x)]
    own: dict[str, dict[str, Any]] = {
        "tfidf": {"documents": "\n".join([text, *others]), "query": city},
        "vectors": {
            "question": "analogy",
            "b": city,
            "a": "city",
            "c": draw.choice(["town", "sea"]),
        },
        "generation": {"prompt": text},
        "train": {"data": f"sample-reviews-{language}", "attempt": text},
    }
    return tab, own.get(tab, {"text": text})


async def click(
    visitor: Visitor, tab: str, city: str, draw: random.Random, ours: bool, tally: Tally
) -> None:
    asked, started = request(tab, city, draw, ours), time.perf_counter()
    try:
        reply = await visitor.press(*asked)
    except httpx.HTTPError:
        reply = 'role=\\"alert\\"'
    tally.waits[tab].append(time.perf_counter() - started)
    named = {name.title() for name in _CITY.findall(reply)}
    if 'role=\\"alert\\"' in reply:
        tally.errors += 1
    elif city not in named or (len(named) > 1 and tab not in ("vectors", "generation", "train")):
        tally.misdelivered += 1  # those three may bring up another city by themselves


async def lesson(server: Server, ours: bool, seconds: float) -> Tally:
    """All click at once to begin with. On stock, a tab that it lacks is only a pause."""
    tally = Tally()
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    async with httpx.AsyncClient(base_url=server.url, timeout=300, limits=limits) as client:
        config = (await client.get("/config")).json()

        visitors = {city: Visitor(client, config) for city in CITIES}
        for (city, visitor), tab in zip(visitors.items(), cycle(TABS if ours else BOTH_HAVE)):
            await click(visitor, tab, city, random.Random(f"{city}?"), ours, Tally())  # they arrive
        ends = time.perf_counter() + seconds

        async def student(city: str) -> None:
            visitor, draw = visitors[city], random.Random(city)
            while time.perf_counter() < ends:
                tab, pause, text = draw.choice(TABS), draw.uniform(*PAUSE), draw.random()
                if ours or tab in BOTH_HAVE:
                    await click(visitor, tab, city, random.Random(text), ours, tally)
                await asyncio.sleep(pause)

        async def trainer() -> None:
            visitor = Visitor(client, config)
            while True:
                await visitor.press("train", LONG_TRAINING)

        training = asyncio.create_task(trainer()) if ours else None
        await asyncio.gather(*map(student, CITIES))
        if training and not training.cancel():
            training.result()
    return tally


async def memory(server: Server) -> list[float]:
    """Gigabytes after each quarter of the requests. Eight visitors click without a pause."""
    tally, readings = Tally(), []
    async with httpx.AsyncClient(base_url=server.url, timeout=300) as client:
        config = (await client.get("/config")).json()
        visitors = {city: (Visitor(client, config), random.Random(city)) for city in CITIES[:8]}

        async def student(city: str, clicks: int) -> None:
            visitor, draw = visitors[city]
            for _ in range(clicks):
                await click(visitor, draw.choice(TABS), city, draw, True, tally)

        for _ in range(4):
            clicks = -(-MEMORY_REQUESTS // (4 * len(visitors)))
            await asyncio.gather(*(student(city, clicks) for city in visitors))
            readings.append(server.gigabytes())
    if tally.errors or tally.misdelivered:
        raise RuntimeError(f"{tally.errors} errors, {tally.misdelivered} misdelivered")
    return readings


def main() -> None:
    with serving(STOCK) as server:
        stock = asyncio.run(lesson(server, False, SECONDS))
    with serving(OURS) as server:
        server.warm_up()
        ours = asyncio.run(lesson(server, True, SECONDS))
        readings = [server.gigabytes(), *asyncio.run(memory(server))]

    print("| Forty visitors, two minutes | Stock | Ours |\n|---|---|---|")
    both = (stock, ours)
    print("| Requests | {} | {} |".format(*(sum(map(len, x.waits.values())) for x in both)))
    print("| Errors | {} | {} |".format(*(x.errors for x in both)))
    print("| Results for the wrong visitor | {} | {} |".format(*(x.misdelivered for x in both)))
    slow, quick = (x.percentile(BOTH_HAVE) for x in both)
    print(f"| 95th percentile, shared tasks | {slow:.2f} s | {quick:.2f} s ({quick / slow:.2f}) |")
    for tab in TABS:
        theirs = f"{stock.percentile((tab,)):.2f} s" if tab in BOTH_HAVE else ""
        print(f"| 95th percentile, {tab} | {theirs} | {ours.percentile((tab,)):.2f} s |")
    listed = ", ".join(f"{reading:.2f}" for reading in readings)
    print(f"\nMemory after that, and after each 500 requests more: {listed} GB.")


if __name__ == "__main__":
    main()
