"""The Transformer that is written out step by step, held to the one in `transformers`."""

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax

from nlpdemo import api, limits
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models import store
from nlpdemo.models.raw_weights import raw_weights
from nlpdemo.text.blocklist import MASK
from nlpdemo.topics.attention.architectures import written_out
from nlpdemo.topics.attention.forward_pass import follow, forward
from nlpdemo.topics.attention.prompts import read_prompt

SIZES = {"vocab_size": 50, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
# For each step of a block, the modules whose inputs (<) or outputs (>) it must equal.
BLOCKS = {
    "gpt2": "<ln_1 >ln_1 >attn.c_attn - <attn.c_proj >attn.c_proj <ln_2 >ln_2 >mlp.c_fc >mlp.act"
    " >mlp.c_proj >",
    "bert": "<attention.self.query >attention.self.query,attention.self.key,attention.self.value -"
    " <attention.output.dense >attention.output.dense <attention.output.LayerNorm"
    " >attention.output.LayerNorm >intermediate.dense <output.dense >output.dense"
    " <output.LayerNorm >output.LayerNorm",
}


def close(ours, theirs):
    theirs = np.asarray(theirs).ravel()
    return np.allclose(ours.ravel(), theirs, rtol=1e-3, atol=2e-4 * max(np.abs(theirs).max(), 1))


@torch.inference_mode()
def check_against(network, ids, at, stages):
    """Checks every step, and returns the probabilities that each layer gives."""
    seen, kind = {}, network.config.model_type

    def keep(module, inputs, output):
        seen[module] = {"<": inputs and inputs[0], ">": output}

    hooks = [module.register_forward_hook(keep) for module in network.modules()]
    result = network(torch.tensor([ids]), output_attentions=True)
    for hook in hooks:
        hook.remove()
    blocks = network.transformer.h if kind == "gpt2" else network.bert.encoder.layer
    for block, weights, steps in zip(blocks, result.attentions, stages[1:-1], strict=True):
        for step, source in zip(steps, BLOCKS[kind].split(), strict=True):
            if source == "-":
                expected = weights[0, :, at]
            else:
                modules = map(block.get_submodule, source[1:].split(","))
                expected = torch.cat([seen[module][source[0]][0, at] for module in modules])
            assert close(step.values, expected), step.name
    states = [seen[blocks[0]]["<"], *(seen[block][">"] for block in blocks)]
    assert close(stages[0][-1].values, states[0][0, at])
    assert close(stages[-1][-2].values, result.logits[0, at])
    x = torch.cat(states)[:, at]
    logits = network.lm_head(network.transformer.ln_f(x)) if kind == "gpt2" else network.cls(x)
    return logits.double().softmax(-1).numpy()


@pytest.mark.parametrize(
    ("model", "language", "text"),
    [
        ("gpt2", "en", "The Eiffel Tower is in the city of"),
        ("gpt2", "zh", "他毕业于北京大"),
        ("bert", "en", "Birds can [MASK] and fish can swim."),
        ("bert", "zh", "巴黎是[MASK]国的首都。"),
    ],
)
def test_each_step_and_the_lens_are_the_real_models(model, language, text):
    prompt = read_prompt(text, model, language)
    trace, folder = follow(prompt, prompt.predicting), store.locate(prompt.entry)
    kind = transformers.AutoModelForCausalLM if prompt.causal else transformers.AutoModelForMaskedLM
    network = kind.from_pretrained(folder, attn_implementation="eager", dtype=torch.float32)
    shares = check_against(network, prompt.ids, trace.position, trace.stages)
    for layer, row in zip(trace.lens, shares, strict=True):
        ranking = np.argsort(-row).tolist()
        assert [x.id for x in layer.guesses] == ranking[:2]
        assert [x.probability for x in layer.guesses] == pytest.approx(row[ranking[:2]], abs=1e-3)
        assert layer.answer_rank == pytest.approx(ranking.index(shares[-1].argmax()) + 1, rel=0.01)
    elsewhere = api.next_tokens(text, 3, "gpt2") if prompt.causal else api.fill_mask(text, 3)
    assert {x.text: x.probability for x in trace.candidates[:3]} == pytest.approx(
        {x.text: x.probability for x in elsewhere.candidates}, abs=1e-3
    )


def tiny(kind, **options):
    torch.manual_seed(0)
    kind = getattr(transformers, kind)
    config = kind.config_class(**SIZES | options, initializer_range=0.2)
    config._attn_implementation = "eager"
    network = kind(config).eval()
    for weights in network.parameters():  # biases start at 0 and gains at 1, which hides mistakes
        weights.data += 0.1 * torch.randn_like(weights)
    return network


@pytest.fixture(scope="module", params=["GPT2LMHeadModel", "BertForMaskedLM"])
def network(request):
    return tiny(request.param)


def worked_out(step, terms):
    """What a student gets from the rows that the page shows."""
    rows = [term.values for term in terms]
    if step.operation == "norm":
        x, standard, gain, bias = rows
        assert close(standard, (x - step.facts["mean"]) / step.facts["deviation"])
        return standard * gain + bias
    if step.operation in ("weigh", "softmax"):
        return softmax(rows[-1])
    return sum(term.factor * term.values for term in terms)


@settings(max_examples=12)
@given(ids=st.lists(st.integers(0, 49), min_size=1, max_size=9), at=st.integers(0, 8))
def test_any_token_of_any_text_equals_torch_and_its_working_adds_up(network, ids, at):
    weights, at = network.base_model.state_dict() | network.state_dict(), at % len(ids)
    stages, shares = forward(written_out(network.config)(weights, network.config), ids, at)
    assert close(shares, check_against(network, ids, at, stages))
    for step in (step for steps in stages for step in steps):
        if step.heads:
            assert close(step.values, [worked_out(step, terms) for terms in step.heads])
        elif step.terms and step.operation != "activate":
            assert close(step.values, worked_out(step, step.terms))


def test_berts_weights_are_not_copied():
    prompt = read_prompt("a", "bert", "en")
    ours = raw_weights(prompt.model, store.locate(prompt.entry))["cls.predictions.decoder.weight"]
    assert ours.data_ptr() == prompt.model.engine.network.get_input_embeddings().weight.data_ptr()


def replace_model(monkeypatch, variable, network, tiny_bert, folder):
    network.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(folder)
    monkeypatch.setenv(f"NLPDEMO_MODEL_{variable}", str(folder))


@pytest.mark.parametrize("pickled", [False, True])
def test_an_operators_gpt2_is_followed_in_either_format(monkeypatch, tiny_bert, tmp_path, pickled):
    network = tiny("GPT2LMHeadModel", vocab_size=200, hidden_size=128)
    replace_model(monkeypatch, "LM_GPT2_ZH", network, tiny_bert, tmp_path)
    if pickled:
        (tmp_path / "model.safetensors").unlink()
        torch.save(network.state_dict(), tmp_path / "pytorch_model.bin")
    prompt = read_prompt("张三在北京", "gpt2", "zh")
    check_against(network, prompt.ids, 3, follow(prompt, 3).stages)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("LlamaForCausalLM", {"intermediate_size": 8}),
        ("GPT2LMHeadModel", {"scale_attn_by_inverse_layer_idx": True}),
        ("GPT2LMHeadModel", {"tie_word_embeddings": False}),
        ("RobertaForMaskedLM", {}),
        ("BertForMaskedLM", {"hidden_act": "relu"}),
    ],
)
def test_another_architecture_is_refused(monkeypatch, tiny_bert, tmp_path, kind, options):
    model, variable = ("bert", "BERT_EN") if "Masked" in kind else ("gpt2", "LM_GPT2_EN")
    replace_model(monkeypatch, variable, tiny(kind, vocab_size=200, **options), tiny_bert, tmp_path)
    with pytest.raises(ModelError, match="built differently"):
        follow(read_prompt("a b", model, "en"), 0)


def test_a_long_text_is_read_around_what_is_predicted():
    text = "one " * 100 + "two [MASK]" + " three" * 100
    bert, gpt2 = (read_prompt(text, model, "en") for model in ("bert", "gpt2"))
    assert len(bert.ids) == len(gpt2.ids) == limits.ATTENTION_TOKENS
    assert (bert.tokens[bert.predicting], bert.trimmed_tokens) == ("[MASK]", 140)
    assert (gpt2.tokens[gpt2.predicting], gpt2.trimmed_tokens) == (" two", 37)


def test_what_cannot_be_followed_is_refused():
    with pytest.raises(InputError, match="before the gap"):
        read_prompt(" [MASK] is here", "gpt2", "en")
    with pytest.raises(InputError, match="position"):
        follow(read_prompt("a", "gpt2", "en"), 1)


@pytest.mark.parametrize(
    ("model", "language", "text"),
    [
        ("gpt2", "en", "They were arrested for having"),
        ("bert", "en", "They had [MASK] in the bedroom."),
        ("bert", "zh", "警方查封了一个色[MASK]网站。"),
    ],
)
def test_an_unfit_prediction_is_hidden_at_every_layer(model, language, text):
    prompt = read_prompt(text, model, language)
    trace = follow(prompt, prompt.predicting)
    hidden = {x.id for x in trace.candidates if x.blocked}
    early = [x.text for layer in trace.lens for x in layer.guesses if x.id in hidden]
    assert early and set(early) == {MASK}
