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
from nlpdemo.topics.attention.senses import find_form, senses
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


@pytest.mark.parametrize(
    ("text", "model", "pair"),
    [
        ("小猫喝了牛奶，因为它饿了。", "bert", ["它", "猫"]),
        ("The cat drank the milk because it was hungry.", "bert", ["it", "cat"]),
        ("The cat drank the milk because it was hungry.", "gpt2", [" it", " cat"]),
        ("小狗追著皮球跑，直到牠累了。", "bert", ["牠", "狗"]),
        ("Anna told Tom that she was late.", "bert", ["she", "Anna"]),
        ("小猫喝了牛奶，因为它很甜。", "bert", ["它", "猫"]),  # the example in which it is wrong
    ],
)
def test_a_text_with_a_pronoun_opens_where_that_looks_back(text, model, pair):
    found = api.attention(text, model)
    assert [found.tokens[i] for i in found.striking()[2:]] == pair


def test_a_words_probability_is_the_chain_rule_over_the_pipelines():
    fill = transformers.pipeline("fill-mask", str(store.locate(CATALOG["bert-zh"])))
    (first,), _ = fill("中国的首都是[MASK][MASK]。", targets="北")
    (second,) = fill("中国的首都是北[MASK]。", targets="京")
    found = api.fill_mask("中国的首都是[MASK]。", words=True)
    (gap,) = found.words
    assert gap.best.text == "北京" and gap.candidates[0] == found.candidates
    assert gap.best.probability == pytest.approx(first["score"] * second["score"], abs=1e-4)
    assert [{len(x.text) for x in own} for own in gap.candidates] == [{1}, {2}, {3}]


def test_masks_side_by_side_are_one_word_in_the_visitors_characters():
    found = api.fill_mask("我在[MASK][MASK]上課，[MASK][MASK]很多。", words=True)
    assert [(x.masks, x.lengths) for x in found.words] == [([0, 1], [2]), ([2, 3], [2])]
    assert "學校" in [x.text for x in found.words[0].candidates[0]]
    assert api.fill_mask("It is [MASK].", words=True).words == []


def test_an_unfit_word_is_hidden_and_the_lesson_on_bias_is_true():
    (gap,) = api.fill_mask("警方查封了一个淫秽[MASK][MASK]网站。", words=True).words
    assert any(x.blocked for x in gap.candidates[0])
    engineer, nurse = (
        {
            x.text: x.probability
            for x in api.fill_mask(f"我问了那位{job}，[MASK]说不知道。").candidates
        }
        for job in ("工程师", "护士")
    )
    assert engineer["他"] > 4 * engineer["她"] and max(nurse, key=nurse.get) == "她"


@pytest.mark.parametrize(
    ("word", "sentence", "form"),
    [
        ("bat", "Bats hunt at night.", "Bats"),
        ("bat", "Bats fear a bat.", "bat"),
        ("bat", "She batted first.", "batted"),
        ("bats", "One bat.", "bat"),
        ("city", "Two cities.", "cities"),
        ("eye", "Blue eyes.", "eyes"),
        ("bat", "The batter, with bated breath.", None),
        ("hop", "I was hoping.", None),
        ("universe", "Two universities.", None),
    ],
)
def test_a_word_is_found_in_its_regular_forms(word, sentence, form):
    found = find_form(word, sentence)
    assert (found and found.text) == form
