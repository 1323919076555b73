"""The app under the real `spaces` package, and with no Hub to be reached."""

import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from nlpdemo import api
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.topics.generation.sampling import Sampling
from nlpdemo.ui.tabs.generation import zero_gpu
from tests.hub.server import Hub
from tests.hub.space import ZeroGpu, call_every_endpoint, running

PROMPT = "The library opens at"


def test_the_function_marked_for_the_gpu_writes_the_text():
    *_, written = zero_gpu.write("cpu", CATALOG["lm-gpt2-en"], PROMPT, 8, Sampling(), 1, ())
    assert written == api.generate(PROMPT, max_new_tokens=8, seed=1)


def test_torch_is_not_imported_before_spaces_could_be():
    code = "import sys, app; assert 'torch' not in sys.modules"
    assert subprocess.call([sys.executable, "-c", code], cwd=Path(__file__).parents[2]) == 0


def test_the_app_starts_on_zero_gpu_from_the_cache_alone_and_outlives_a_refusal(visit):
    for entry in CATALOG.values():
        store.locate(entry)
    lender, hub = ZeroGpu(), Hub()
    variables = {"HF_ENDPOINT": hub.url, "NLPDEMO_MEMORY_GB": "8", **lender.environment}
    with running(Path(__file__).parents[2], **variables) as url:
        assert lender.heard == ["/startup-report"]
        call_every_endpoint(url)
        visitor = visit("generation", at=url)
        visitor.unfold()
        visitor.click("Fails: greedy loops")
        expect(visitor["story"]).to_contain_text(re.compile("shop.*40 new tokens", re.DOTALL))
        visitor.settle().run(length=str(zero_gpu.LONG + 1))
        expect(visitor["story"]).to_contain_text(f"{zero_gpu.LONG + 1} new tokens")
    assert "/schedule" in lender.heard
    assert [request for request in hub.requests if "agent-harnesses" not in request] == []
