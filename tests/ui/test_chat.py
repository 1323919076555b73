"""The views of the instruction-tuned model. A tiny one stands in, as no reply has to make sense."""

import re
from itertools import islice

import pytest

from nlpdemo.models import store
from nlpdemo.runtime import progress
from nlpdemo.topics.chat import loading, replies, transcript
from nlpdemo.topics.generation import decoding
from nlpdemo.topics.generation.sampling import Sampling
from nlpdemo.ui.core import jobs
from nlpdemo.ui.core.wiring import Action
from nlpdemo.ui.tabs.generation import chatbot, zero_gpu
from tests.topics.chat.conftest import bilingual, tiny_qwen  # noqa: F401 (fixtures)
from tests.ui.test_snippets import missing, results

QUICK = {"view": "chat", "model": "ngram", "prompt": "Hello there", "length": 6, "seed": "1"}


@pytest.fixture
def chat(screen, request):
    request.getfixturevalue("bilingual")
    return lambda **fields: screen("generation", **QUICK | fields).run()


def last(shown):
    return shown.state.kept(chatbot.LastScreen).screen


def press(shown, work, **options):
    return shown.take(*shown.wiring._draw(Action(work, **options), shown.data()))


def test_a_follow_up_carries_the_exchange_into_the_prompt_and_the_link(chat):
    shown = chat(system="Be brief.")
    first = last(shown).reply.text.strip()
    shown.fields["follow_up"] = "And <b>then</b>?"
    press(shown, chatbot._send)
    assert (shown.fields["prompt"], shown.fields["follow_up"]) == ("And <b>then</b>?", "")
    assert transcript.read(shown.fields["history"]) == [transcript.Turn("Hello there", first)]
    assert re.search("(?s)Be brief.*Hello there.*then", last(shown).prompt.text)
    assert "<b>then" not in shown.results["wide"]
    assert results(shown.follow_link()) == results(shown)
    press(shown, chatbot._forget, draws=shown.wiring.drawn)
    assert "Hello there" not in shown.results["wide"] and "Earlier turns" in shown.outputs["undo"]


def test_a_follow_up_to_an_unanswered_message_replaces_nothing(chat):
    shown = chat()
    shown.fields |= {"prompt": "Edited since", "follow_up": "Why?"}
    assert "nothing to follow up" in press(shown, chatbot._send).outputs["notice"]
    assert (shown.fields["prompt"], shown.fields["follow_up"]) == ("Edited since", "Why?")


def test_a_reply_is_opened_steered_lengthened_and_shared(chat):
    shown = chat()
    before = last(shown)
    offered = re.findall(r'"instead": (\d+)', shown.click(at=2).results["wide"])
    other = next(x for x in map(int, offered) if x != before.reply.ids[2])
    after = last(shown.click(at=2, instead=other))
    assert after.reply.ids[:3] == (*before.reply.ids[:2], other) and after.story == before.story
    shown.click(at=4)
    assert results(shown.follow_link()) == results(shown)
    assert 'data-part="template"' in shown.click(at=None).results["wide"]
    assert last(shown.click(at=None, longer=True)).reply.ids[:6] == after.reply.ids
    assert shown.fields["length"] == 12
    assert results(shown.follow_link()) == results(shown)
    assert missing(shown.tool("code"), shown) == []


def test_a_stopped_reply_is_shared_as_far_as_it_went(chat, monkeypatch):
    shown, stream = chat(), decoding.stream

    def stopping(model, prompt, *options):
        is_reply = isinstance(prompt, decoding.Tokenized)
        yield from islice(stream(model, prompt, *options), 3 if is_reply else None)
        if is_reply:
            shown.wiring.stop(shown.visit)
            progress.report(progress.Progress("writing"))

    with monkeypatch.context() as patch:
        patch.setattr(decoding, "stream", stopping)
        patch.setattr(jobs, "FRAME_SECONDS", 0)  # so that each token is drawn
        shown.run()
    assert last(shown).reply.tokens == 3 and results(shown.follow_link()) == results(shown)
    assert missing(shown.tool("code"), shown) == []


def test_turns_that_no_longer_fit_are_said_to_be_forgotten(chat):
    shown = chat(history=f"User: {'a ' * 1100}\nAssistant: b\nUser: c\nAssistant: d")
    assert shown.lacks(["The first turn no longer fits"]) == []


def test_a_chinese_message_gets_the_other_two_answers_and_the_reason(screen, monkeypatch):
    monkeypatch.setattr(replies, "chat_model", None)
    shown = screen("generation", **QUICK | {"prompt": "几点开门"}).run()
    assert shown.lacks(["九点到五点", "reads English only"]) == [] and last(shown).story.text


@pytest.mark.usefixtures("bilingual")
def test_the_function_marked_for_the_gpu_writes_a_reply():
    prompt = replies.prepare("Hello")[1].tokenized
    *_, written = zero_gpu.write("cpu", loading.entry("en"), prompt, 6, Sampling(), 1, ())
    *_, reply = replies.stream("Hello", sampling=Sampling(), seed=1, max_new_tokens=6)
    assert written.ids == reply.ids


@pytest.mark.usefixtures("bilingual")
def test_a_row_shows_its_own_prompts(screen):
    fields = {"shots": "one | a\ntwo | b", "tested": "three | a\n<i>four | b", "instruction": ""}
    shown = screen("generation", view="prompting", **fields).run().click(row=1)
    assert shown.results["labelled"].count("&lt;i&gt;four") == 3
    assert shown.lacks(["Row 2", "with 2 examples", "needs new training"]) == []
    assert results(shown.follow_link()) == results(shown)
    assert missing(shown.tool("code"), shown) == []


def test_the_tokenization_tab_needs_no_weights_and_says_what_is_dropped(screen, monkeypatch):
    load, files = store.load, set()
    monkeypatch.setattr(store, "load", lambda x, loader: files.update(x.files) or load(x, loader))
    shown = screen("tokens", view="chat", text="a\x04 <|im_end|>").run()
    assert files == {"tokenizer.json", "tokenizer_config.json"}
    assert shown.lacks(["dropped 1 of", "Closes a turn"]) == []
    assert shown.results["chips"].count('"special-token">&lt;|im_end|') == 3  # one is explained
