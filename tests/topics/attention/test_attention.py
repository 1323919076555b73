"""What the tab shows is held to the numbers inside the real models."""

import numpy as np
import pytest
import torch
import transformers

from nlpdemo import api, limits
from nlpdemo.data.sources import SAMPLES
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG, SHIPPED
from nlpdemo.topics.attention.senses import senses
from nlpdemo.topics.generation.loading import sample_texts


@pytest.mark.parametrize(
    ("model", "key", "text", "mixer"),
    [
        ("bert", "bert-en", "the cat saw the dog", "encoder.layer.3.attention.output.dense"),
        ("bert", "bert-zh", "人人为我", "encoder.layer.3.attention.output.dense"),
        ("gpt2", "lm-gpt2-en", "the cat saw the dog", "h.3.attn.c_proj"),
        ("gpt2", "lm-gpt2-zh", "人人为我", "h.3.attn.c_proj"),
    ],
)
def test_the_weights_and_the_working_are_the_models_own(model, key, text, mixer):
    folder, sums = store.locate(CATALOG[key]), []
    network = transformers.AutoModel.from_pretrained(
        folder, attn_implementation="eager", dtype=torch.float32
    )
    network.get_submodule(mixer).register_forward_pre_hook(lambda _, inputs: sums.append(inputs[0]))
    ids = transformers.AutoTokenizer.from_pretrained(folder)(text)["input_ids"]
    with torch.inference_mode():
        expected = torch.cat(
            network(torch.tensor([ids]), output_attentions=True).attentions
        ).numpy()

    found = api.attention(text, model)
    assert len(found.tokens) == len(ids) and found.causal == (model == "gpt2")
    assert np.allclose(found.weights, expected, atol=1e-4)
    assert np.triu(found.weights, 1).any() != found.causal
    pair = found.pair(3, 2, 4, 1)
    assert pair.scale == 64**-0.5
    assert np.exp(pair.dot * pair.scale) / pair.total == pytest.approx(
        expected[3, 2, 4, 1], abs=1e-4
    )
    assert np.allclose(pair.output, sums[0][0, 4, 128:192], atol=1e-3)


def test_a_long_text_says_how_much_was_not_read():
    found = api.attention("good " * 100)
    assert (len(found.tokens), found.trimmed_tokens) == (limits.ATTENTION_TOKENS, 38)
    assert api.attention("[SEP] ok").tokens.count("[SEP]") == 1


def test_a_model_with_shared_keys_and_rotary_positions(tiny_bert, tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_bert)
    sizes = {"hidden_size": 16, "intermediate_size": 8, "num_hidden_layers": 2}
    config = transformers.LlamaConfig(
        vocab_size=len(tokenizer),
        num_attention_heads=4,
        num_key_value_heads=2,
        initializer_range=0.5,
        **sizes,
    )
    transformers.LlamaForCausalLM(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    eager = transformers.AutoModel.from_pretrained(tmp_path, attn_implementation="eager")
    ids = torch.tensor([tokenizer("a b c")["input_ids"][:-1]])
    expected = torch.cat(eager(ids, output_attentions=True).attentions).detach()
    assert np.allclose(api.attention("a b c", tmp_path).weights, expected, atol=1e-5)


def test_a_model_without_attention_is_refused():
    with pytest.raises(ModelError, match="no attention"):
        api.attention("房间很干净", SHIPPED / "lm-ngram-zh")


@pytest.mark.parametrize(
    ("key", "text"),
    [("bert-en", "Paris is the [MASK] of France."), ("bert-zh", "外面下[MASK]了。")],
)
def test_filling_a_mask_equals_the_pipeline(key, text):
    expected = transformers.pipeline("fill-mask", str(store.locate(CATALOG[key])))(text)
    found = api.fill_mask(text).candidates
    assert {c.text: c.probability for c in found} == pytest.approx(
        {x["token_str"]: x["score"] for x in expected}, abs=1e-4
    )


def test_gaps_as_people_type_them_and_far_into_a_text():
    assert [gap[0].text for gap in api.fill_mask("中【mask】的首都是北［MASK］。").gaps] == [
        "国",
        "京",
    ]
    far = api.fill_mask(" ".join(sample_texts("en")[:60]) + " The room was very [MASK] and tidy.")
    assert far.candidates[0].text in ("clean", "neat") and far.trimmed_tokens > 300
    for text, cause in [("No gap here.", "Write"), ("a [MASK]" * 6, "6 gaps")]:
        with pytest.raises(InputError, match=cause):
            api.fill_mask(text)


@pytest.mark.parametrize(("word", "language"), [("bank", "en"), ("苹果", "zh")])
def test_the_senses_of_the_examples_separate(word, language):
    result = senses(
        word, (SAMPLES / f"senses-{language}.txt").read_text("utf-8").splitlines(), language
    )
    same = np.equal.outer(*[[0, 0, 0, 1, 1, 1]] * 2)
    assert all(same[i, use.nearest] for i, use in enumerate(result.uses))
    across = np.sign(result.points[:, 0])
    assert abs(across[:3].sum() - across[3:].sum()) == 6


def test_a_sentence_without_the_word_is_named():
    with pytest.raises(InputError, match="Line 2 does not have"):
        senses("bank", ["a bank", "a banker"], "en")
