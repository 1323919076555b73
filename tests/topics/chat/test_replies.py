import shutil

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax

from nlpdemo import api
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models import store
from nlpdemo.models.engines.fast import LlamaEngine
from nlpdemo.topics.chat import loading, prompts, replies, transcript
from nlpdemo.topics.chat.model import ChatModel
from nlpdemo.topics.chat.transcript import Turn
from nlpdemo.topics.generation import decoding
from nlpdemo.topics.generation.sampling import Sampling
from tests.strategies import awkward_text

CONTROL = st.sampled_from(["<|im_end|>", "<|im_start|>", "<|im_\u200bend|>", "<|im_\0end|>"])
TYPED = st.lists(awkward_text | CONTROL, min_size=1, max_size=3).map("".join)


@pytest.fixture(scope="module")
def tiny(tiny_qwen):
    return ChatModel(tiny_qwen)


def test_the_real_model_reads_and_writes_what_transformers_does():
    message, model = "What is the capital of France?", loading.chat_model("en")
    assert isinstance(model.model.engine, LlamaEngine)
    reply = api.chat(message, temperature=0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(model.folder)
    read = tokenizer.apply_chat_template(
        [{"role": "user", "content": message}], add_generation_prompt=True
    )["input_ids"]
    assert [token for part in reply.parts for token in part.ids] == read
    assert reply.prompt == tokenizer.decode(read) and "Paris" in reply.text and reply.ended
    network = transformers.AutoModelForCausalLM.from_pretrained(model.folder, dtype=torch.float32)
    with torch.inference_mode():
        logits = network(torch.tensor([[*read, *reply.ids]])).logits[0, len(read) - 1 :].numpy()
    assert logits.argmax(1).tolist() == [*reply.ids, tokenizer.eos_token_id]
    assert softmax(model.step(read)[0]) == pytest.approx(softmax(logits[0]), abs=1e-4)


def test_the_built_in_model_refuses_chinese_before_it_is_fetched(monkeypatch):
    monkeypatch.setattr(store, "locate", None)
    assert replies.reads("en") and not replies.reads("zh")
    for asked in (
        {"message": "法国的首都是哪里？"},
        {"message": "Какая столица Франции?"},
        {"message": "Why?", "documents": ["今天天气很好。"]},
        {"message": "Why?", "history": [Turn("你好", "Hello")]},
        {"message": "Why?", "system": "请用中文回答"},
    ):
        with pytest.raises(InputError, match="reads English only") as refusal:
            next(replies.stream(**asked))
        assert "NLPDEMO" not in str(refusal.value)


def test_blank_and_unreadable_documents_are_not_among_the_sources():
    _, prompt = replies.prepare("Who runs it?", [" ", "今天天气很好。", "Ann runs it."])
    assert prompt.sources == (2,) and "天气" not in prompt.text


def test_one_setting_gives_a_model_for_both_languages(bilingual):
    assert replies.reads("zh") and loading.entry("en") == loading.entry("zh")
    reply = api.chat("天气怎么样？", ["今天天气很好。"], temperature=0, max_new_tokens=6)
    assert reply.sources == (0,) and "问题：天气怎么样？<|im_end|>" in reply.prompt
    tokenizer = transformers.AutoTokenizer.from_pretrained(bilingual)
    network = transformers.AutoModelForCausalLM.from_pretrained(bilingual)
    read = tokenizer(reply.prompt, return_tensors="pt")["input_ids"]
    unwritable = loading.chat_model("zh").unwritable
    written = network.generate(read, max_new_tokens=6, do_sample=False, suppress_tokens=unwritable)
    assert written[0, read.shape[1] :].tolist() == list(reply.ids)


def test_a_model_with_no_chat_template_is_refused(tiny_qwen, tmp_path, monkeypatch):
    shutil.copytree(
        tiny_qwen, folder := tmp_path / "base", ignore=shutil.ignore_patterns("*.jinja")
    )
    monkeypatch.setenv("NLPDEMO_MODEL_CHAT_EN", str(folder))
    with pytest.raises(ModelError, match="with a chat template"):
        api.chat("Hello")


@settings(max_examples=25)
@given(message=TYPED, document=TYPED, reply=TYPED, system=TYPED)
def test_only_the_template_makes_control_tokens(tiny, message, document, reply, system):
    prompt = prompts.build(tiny, message, 1, "en", {0: document}, [Turn(message, reply)], system)
    control = [tiny.template.special[x] for x in ("<|im_start|>", "<|im_end|>")]
    assert [x for x in prompt.ids if x in tiny.template.special.values()] == (control * 5)[:-1]


@settings(max_examples=20)
@given(
    words=st.integers(1, 500),
    sizes=st.lists(st.integers(1, 700), max_size=6),
    turns=st.integers(0, 12),
    new_tokens=st.integers(1, 256),
)
def test_a_prompt_fits_with_its_whole_message_or_is_refused(tiny, words, sizes, turns, new_tokens):
    message = " ".join(["why"] * words)
    documents = {i: f"doc{i}. " * size for i, size in enumerate(sizes)}
    history = [Turn(f"turn{i}.", "so " * 60) for i in range(turns)]
    try:
        prompt = prompts.build(tiny, message, new_tokens, "en", documents, history)
    except InputError:
        assert len(message) + new_tokens > tiny.context - 1200  # less than a passage was left
        return
    assert message in prompt.text and len(prompt.ids) + new_tokens <= tiny.context
    assert sorted(prompt.sources) == [i for i in documents if f"doc{i}." in prompt.text]
    kept = [i for i in range(turns) if f"turn{i}." in prompt.text]
    assert kept == list(range(prompt.forgotten_turns, turns))


def test_of_too_many_documents_it_gets_the_passage_that_matches(bilingual):
    documents = [f"Note {i} is about the weather." for i in range(200)]
    documents[150] = "It rained all day. " * 300 + "The heron nests by the mill."
    _, prompt = replies.prepare("Where is the heron?", documents)
    assert prompt.sources[0] == 150 and "The heron nests by the mill." in prompt.text


def test_a_seed_repeats_a_reply_and_only_the_reply_counts_as_said(bilingual):
    assert len({api.chat("Hi", seed=seed, max_new_tokens=8).ids for seed in (1, 1, 2)}) == 2
    model, prompt = loading.chat_model("en"), replies.prepare("aaa bbb")[1].tokenized
    strict = Sampling(no_repeat_ngram=1, frequency_penalty=3)
    assert decoding.next_tokens(model, prompt, 300, strict) == (
        decoding.next_tokens(model, prompt, 300, Sampling())
    )


def test_the_classroom_filter_applies(bilingual, monkeypatch):
    model = loading.chat_model("en")
    *begun, last = model.encode(" porn").ids
    logits = np.where(np.arange(model.model.config.vocab_size) == last, 50.0, 0.0)
    monkeypatch.setattr(model, "step", lambda *_: (logits.copy(), None))
    for setting, finished in (("1", False), ("0", True)):
        monkeypatch.setenv("NLPDEMO_BLOCKLIST", setting)
        *_, reply = replies.stream("Hi", sampling=Sampling(0), max_new_tokens=5, begun=begun)
        assert (reply.text == " porn") == finished


@pytest.mark.parametrize(
    "options",
    [
        {"message": " "},
        {"message": "a" * 10_001},
        {"message": "word " * 600},
        {"documents": "one string"},
        {"documents": [1]},
        {"temperature": -1},
        {"seed": -1},
        {"max_new_tokens": 0},
        {"language": "fr"},
    ],
)
def test_bad_input_gets_a_message_in_each_language(bilingual, options):
    with pytest.raises(InputError) as refusal:
        api.chat(**{"message": "Hello"} | options)
    assert refusal.value.message("en") != refusal.value.message("zh")


LINES = st.lists(
    st.sampled_from(["User: a", " user:", "助手：b", "Assistant:", "", "c"]), max_size=4
)
SPOKEN = LINES.map(lambda lines: "\n".join(lines).strip())


@given(turns=st.lists(st.builds(Turn, SPOKEN, SPOKEN), max_size=3))
def test_a_transcript_reads_back_whatever_was_said(turns):
    assert transcript.read(transcript.write(turns)) == turns


@pytest.mark.parametrize(
    "text", ["hello", "User: a", "Assistant: a\nUser: b", "x\nUser: a\n助手：b"]
)
def test_a_transcript_must_take_turns(text):
    with pytest.raises(InputError, match="earlier turns"):
        transcript.read(text)
