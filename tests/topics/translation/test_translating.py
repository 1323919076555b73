"""The decoders against `transformers` and torch, and what is said about a translation."""

import json

import numpy as np
import pytest
import sentencepiece
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from nlpdemo import api, limits
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG, SHIPPED
from nlpdemo.models.engines import exported
from nlpdemo.models.folder import read_manifest, read_scores
from nlpdemo.text.blocklist import MASK, without_blocked
from nlpdemo.topics.translation.doubts import doubts
from nlpdemo.topics.translation.gru import load_gru
from nlpdemo.topics.translation.translating import Translating
from tests.strategies import awkward_text

OURS = ("gru", "attention", "transformer")
WORDS = "I you he the a cat tea book went likes to not yesterday and".split()
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=9).map(" ".join) | st.text(
    "我你他喜欢茶书去不了的昨天猫", min_size=1, max_size=14
)


def stock(folder):
    options = {"dtype": torch.float32, "attn_implementation": "eager"}
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, **options)
    return network, transformers.AutoTokenizer.from_pretrained(folder)


@pytest.fixture(scope="module")
def stock_transformer():
    return stock(SHIPPED / "translation-transformer")


@torch.no_grad()
def check_against(network, tokenizer, given, sentence, beams):
    """The same tokens as `generate`, with the probabilities and attention of one whole pass."""
    inputs, never = tokenizer(given, return_tensors="pt"), [tokenizer.unk_token_id]
    options = {"num_beams": beams, "max_new_tokens": 2 * len(sentence.source) + 10}
    ids = network.generate(**inputs, **options, suppress_tokens=[*never, tokenizer.pad_token_id])
    pieces = tokenizer.convert_ids_to_tokens(ids[0, 1:].tolist())
    assert [token.text.replace(" ", "▁") for token in sentence.target] == pieces
    whole = network(**inputs, decoder_input_ids=ids[:, :-1], output_attentions=True)
    chances = whole.logits[0].softmax(dim=-1).gather(1, ids[0, 1:, None])[:, 0]
    assert [x.probability for x in sentence.target] == pytest.approx(chances.tolist(), abs=1e-4)
    words = len(sentence.source) - 1  # the first column may be several tokens of instruction
    expected = whole.cross_attentions[-2][0].mean(dim=0).numpy()
    assert sentence.alignment[:, -words:] == pytest.approx(expected[:, -words:], abs=1e-4)
    assert sentence.alignment.sum(axis=1) == pytest.approx(1, abs=1e-4)


@settings(max_examples=15)
@given(text=sentences, beams=st.integers(1, 5))
def test_the_transformer_answers_as_generate_does(stock_transformer, text, beams):
    language = "en" if text.isascii() else "zh"
    (sentence,) = api.translate(text, language=language, beams=beams).sentences
    check_against(*stock_transformer, text, sentence, beams)


def test_t5_answers_as_generate_does_and_only_in_its_own_directions():
    reference = stock(store.locate(CATALOG["translation-t5"]))
    for to, name, beams in (("de", "German", 4), ("ro", "Romanian", 1)):
        for sentence in api.translate("Hi. The book is thick.", "t5", to=to, beams=beams).sentences:
            asked = f"translate English to {name}: {sentence.span.text}"
            check_against(*reference, asked, sentence, beams)
    french = api.translate("I like tea and 茶.", "t5")
    assert french.to == "fr" and "thé" in french.text
    assert french.unsure and [word.text for word in french.unknown_words] == ["茶"]
    with pytest.raises(InputError, match="cannot translate from Chinese"):
        api.translate("我喜欢茶。", "t5")
    with pytest.raises(InputError, match="de, fr, ro"):
        api.translate("I like tea.", "t5", to="zh")


@pytest.mark.parametrize("model", OURS[:2])
def test_a_gru_steps_as_its_whole_pass_does(model):
    folder = SHIPPED / f"translation-{model}"
    network = load_gru(folder, read_manifest(folder)).eval()
    job = Translating("他每天早上在家里喝茶。好。", model, "zh", None)
    for number, sentence in enumerate(job.finish().sentences):
        ids = torch.tensor([job.sources[number].ids])
        written = [x.token for x in job.searches[number].best.history()]
        source = network.encode(ids, torch.ones_like(ids))
        before = torch.tensor([[job.model.vocabulary.start, *written[:-1]]])
        logits, alignment, _ = network.decode(before, source.summary, source)
        chances = logits[0].softmax(dim=-1)[range(len(written)), written].tolist()
        assert [x.probability for x in sentence.target] == pytest.approx(chances, abs=1e-4)
        if model == "gru":
            assert sentence.alignment is None
        else:
            assert sentence.alignment == pytest.approx(alignment[0].detach().numpy(), abs=1e-4)


@pytest.mark.parametrize("model", OURS)
def test_each_runs_in_the_fast_engine(model):
    decoder = Translating("Hi.", model, "en", None).model.network.decoder
    assert decoder.__name__ == "fast"


def test_a_module_that_its_trace_does_not_fit_stays_in_torch():
    class Branching(torch.nn.Module):
        def forward(self, x):
            return [x * 2 if x.sum() > 0 else x * 3]

    trials = [[np.ones(2, np.float32)], [-np.ones(2, np.float32)]]
    assert exported.runner(Branching(), trials)(*trials[1])[0].tolist() == [-3, -3]


def test_sentences_are_translated_alike_alone_and_together():
    parts = ["I like tea.", "Where is the station?", "Run!"]
    alone = [api.translate(part) for part in parts]
    whole = api.translate(f"{parts[0]} {parts[1]}\n\n{parts[2]}")
    assert whole.text == f"{alone[0].text}{alone[1].text}\n\n{alone[2].text}"
    rows, columns = alone[0].alignment.shape
    assert whole.alignment[:rows, :columns] == pytest.approx(alone[0].alignment, abs=1e-4)
    assert not whole.alignment[:rows, columns:].any()


def test_a_translation_grows_a_token_at_a_time():
    job = Translating("我喜欢茶。", "transformer", "zh", None)
    texts = [job.result().text for _ in job.steps(1)]
    assert texts == ["I", "I like", "I like tea", "I like tea.", "I like tea."]


@pytest.mark.parametrize(
    ("text", "unknown"),
    [
        ("Quantum computers are fast.", ["Quantum"]),
        ("Alice lives in Paris.", ["Alice"]),  # the training pairs have her once
        ("I like tea 🍵.", ["🍵"]),
        ("他在研究量子。", ["量子"]),
        ("他喜歡鰻魚。", ["鰻魚"]),
    ],
)
def test_an_unknown_word_is_named_and_makes_the_translation_unsure(text, unknown):
    made = api.translate(text)
    assert made.unsure and [word.text for word in made.unknown_words] == unknown


def test_known_words_in_a_senseless_order_are_unsure_and_a_plain_sentence_is_not():
    (salad,) = api.translate("of the if table green would slowly and").sentences
    assert "improbable" in salad.doubts
    (dropped,) = api.translate("I went to the park with my brother yesterday.").sentences
    assert dropped.doubts == ["too_short"] and "哥" not in dropped.text
    assert not api.translate("I like tea.").unsure
    assert not api.translate("今天天气很好。").unknown_words


def test_the_signs_of_a_wrong_translation():
    source = Translating("It costs 1,250 dollars for 2.", "gru", "en", None).sources[0]
    for text, signs in {
        "两个要花1250美元。": [],
        "两个要花150美元。": ["lost_number"],
        "两个要花1250美元。不要。": ["extra_sentence"],
        "It costs 1 250 dollars for two.": ["wrong_language"],
    }.items():
        assert doubts(source, text, 0.9, ("en", "zh")) == signs
    mixed = api.translate("I like tea very much. 我喜欢茶。", language="en")
    assert [x.doubts for x in mixed.sentences] == [[], ["wrong_language"]]


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("我們明天去公園。", "我们明天去公园。"),
        ("I LIKE TEA.", "I like tea."),
        ("I don’t like ﬁsh.", "I don't like fish."),
        ("I li\u00adke tea.", "I like tea."),
    ],
)
def test_pasted_text_is_translated_as_the_clean_text_is(typed, clean):
    assert api.translate(typed).text == api.translate(clean).text


@settings(max_examples=25)
@given(text=awkward_text, language=st.sampled_from(["en", "zh"]))
def test_any_text_has_offsets_into_itself_and_rows_that_add_up(text, language):
    text += "</s>"
    try:
        made = api.translate(text, "attention", language, beams=1)
    except InputError as error:
        assert error.code == "sentence_too_long"
        return
    read = [x for sentence in made.sentences for x in sentence.source[:-1]]
    assert all(text[x.start : x.end] == x.text for x in read + made.unknown_words)
    assert made.alignment.shape[1] == len(read) + len(made.sentences)
    assert made.alignment.sum(axis=1) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("Hi. " * 501, {}, "2,000"),
        ("好" * (limits.TRANSLATED_TOKENS + 1), {}, "shorter sentences"),
        ("Hi.", {"to": "fr"}, "It can write: zh"),
        ("Hi.", {"to": "en"}, "It can write: zh"),
        ("Hi.", {"to": "French"}, "en, zh, fr|zh, en, fr"),
        ("Hi.", {"beams": 6}, "beams"),
        ("Отличный фильм", {}, "neither Chinese nor English"),
    ],
)
def test_bad_input_names_its_cause(text, options, cause):
    with pytest.raises(InputError, match=cause):
        api.translate(text, **options)


def test_a_blocked_word_is_hidden_across_its_pieces(monkeypatch):
    pieces = [" no", " p", "orn", " here"]
    assert without_blocked(pieces) == [" no", f" {MASK}", MASK, " here"]
    monkeypatch.setenv("NLPDEMO_BLOCKLIST", "0")
    assert without_blocked(pieces) == pieces


def test_attention_is_three_points_above_none():
    plain, attending = (read_scores(SHIPPED / f"translation-{x}")[0] for x in OURS[:2])
    assert attending.metric == "BLEU zh→en" and attending.value >= plain.value + 3


@pytest.mark.filterwarnings("ignore:Recommended")
def test_a_marian_model_takes_a_directions_place(tmp_path, monkeypatch):
    text = [" ".join(WORDS), "我喜欢茶 他去了"]
    for side in ("source", "target"):
        with (tmp_path / f"{side}.spm").open("wb") as file:
            options = {"vocab_size": 45, "hard_vocab_limit": False, "minloglevel": 2}
            train = sentencepiece.SentencePieceTrainer.train
            train(sentence_iterator=iter(text), model_writer=file, **options)
    reader = sentencepiece.SentencePieceProcessor(str(tmp_path / "source.spm"))
    pieces = ["</s>", "<unk>", ">>cmn_Hans<<", *map(reader.id_to_piece, range(3, len(reader)))]
    pieces.append("<pad>")
    (tmp_path / "vocab.json").write_text(json.dumps({x: i for i, x in enumerate(pieces)}))
    files = (str(tmp_path / name) for name in ("source.spm", "target.spm", "vocab.json"))
    folder, pad = tmp_path / "opus-mt-en-zh", len(pieces) - 1
    transformers.MarianTokenizer(*files, source_lang="eng", target_lang="zho").save_pretrained(
        folder
    )
    stack = {"layers": 2, "attention_heads": 2, "ffn_dim": 16}
    config = transformers.MarianConfig(
        **{f"{side}_{k}": v for side in ("encoder", "decoder") for k, v in stack.items()},
        **{"vocab_size": pad + 1, "pad_token_id": pad, "decoder_start_token_id": pad},
        **{"d_model": 16, "init_std": 0.3, "forced_eos_token_id": None},
    )
    torch.manual_seed(0)
    transformers.MarianMTModel(config).save_pretrained(folder)

    monkeypatch.setenv("NLPDEMO_MODEL_TRANSLATION_TRANSFORMER_EN", str(folder))
    made = api.translate("he likes 猫 tea")
    read = made.sentences[0].source
    assert "".join(x.text for x in read) == ">>cmn_Hans<<helikes猫tea</s>"
    check_against(*stock(folder), ">>cmn_Hans<< he likes 猫 tea", made.sentences[0], 4)
    assert made.model == folder.name and [(x.text, x.start) for x in made.unknown_words] == [
        ("猫", 9)
    ]
    assert api.translate("我喜欢茶。").text == "I like tea."
    with pytest.raises(InputError, match="cannot translate from Chinese"):
        api.translate("我喜欢茶。", folder)


def test_a_model_for_another_task_is_refused(tiny_bert):
    for folder in (tiny_bert, SHIPPED / "lm-gpt2-zh"):
        with pytest.raises(ModelError, match="not a translation model"):
            api.translate("我喜欢茶。", folder)
