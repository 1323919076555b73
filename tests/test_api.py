"""The public functions refuse bad input, each with an error that names the cause."""

import subprocess
import sys
from string import Formatter

import pytest

from nlpdemo import api, settings
from nlpdemo.errors import InputError, messages
from nlpdemo.models.catalog import SHIPPED

TAKE_TEXT = [
    api.tokenize,
    api.sentiment,
    api.entities,
    api.generate,
    api.next_tokens,
    api.neighbors,
]


@pytest.mark.parametrize("function", TAKE_TEXT)
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Type"),
        (" \n\u3000\u200b", "Type"),
        (None, "Type"),
        (3, "Expected text"),
        ("a\ud800", "surrogate"),
        pytest.param("a" * 100_001, "the limit is", id="too long"),
    ],
)
def test_bad_text(function, text, cause):
    with pytest.raises(InputError, match=cause):
        function(text)


@pytest.mark.parametrize(
    ("function", "option", "values"),
    [
        (api.tokenize, "tokenizer", ["sentence", None]),
        (api.tokenize, "hmm", ["false"]),
        (api.tokenize, "mode", ["all"]),
        (api.tokenize, "language", ["fr"]),
        (api.sentiment, "language", ["fr", ""]),
        (api.sentiment, "model", ["svm", "", None, "x" * 300]),
        (api.neighbors, "top", [0, 1.5, "3", 10**9]),
        (api.next_tokens, "top", [-1]),
        (api.generate, "max_new_tokens", [0, 257]),
        (api.generate, "temperature", [-1, float("nan"), float("inf"), "hot"]),
        (api.generate, "top_p", [1.5]),
        (api.generate, "top_k", [-1, 2.5]),
        (api.generate, "seed", [-1, "x"]),
    ],
)
def test_bad_options(function, option, values):
    for value in values:
        with pytest.raises(InputError, match=option):
            function("good", **{option: value})


@pytest.mark.parametrize("function", [api.sentiment, api.entities, api.generate, api.attention])
@pytest.mark.parametrize(
    "text", ["Ce film est vraiment mauvais.", "この映画は最高です", "Отличный фильм"]
)
def test_a_language_with_no_model_gets_a_message(function, text):
    with pytest.raises(InputError, match="neither Chinese nor English"):
        function(text)


@pytest.mark.parametrize("function", [api.generate, api.next_tokens])
@pytest.mark.parametrize("prompt", ["在美丽的森林中，", "森林" * 200], ids=["short", "long"])
def test_a_chinese_prompt_goes_to_the_chinese_model(function, prompt):
    options = {"seed": 1} if function is api.generate else {}
    result = function(prompt, **options)
    assert result == function(prompt, model=SHIPPED / "lm-bert-zh", **options)
    assert bool(result.trimmed_tokens) == (len(prompt) > 127)


def test_english_has_an_ngram_and_is_told_that_the_lstm_is_chinese():
    assert api.next_tokens("The room", model="ngram").candidates[0].text == " was"
    with pytest.raises(InputError, match="for Chinese only") as raised:
        api.generate("The room", "lstm")
    assert "只支持中文" in raised.value.message("zh")


def test_each_error_has_the_same_details_in_both_languages():
    for code, versions in messages().items():
        en, zh = (
            {part[1] for part in Formatter().parse(versions[k]) if part[1]} for k in ("en", "zh")
        )
        assert en == zh, code


def test_importing_the_api_loads_neither_torch_nor_gradio():
    code = "import sys, nlpdemo.api; print({'torch', 'gradio'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("environment", "host"),
    [({}, "127.0.0.1"), ({"SPACE_ID": "a/b"}, "0.0.0.0"), ({"GRADIO_SERVER_NAME": "::1"}, "::1")],
)
def test_loopback_unless_on_a_space_or_told_otherwise(monkeypatch, environment, host):
    monkeypatch.setattr("os.environ", environment)
    assert settings.host() == host
