"""Word vectors from a small corpus, strengthened with what a large model knows of each word."""

import argparse
from pathlib import Path

import numpy as np
import torch
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from tqdm import tqdm
from transformers import AutoModel

from finetune.common import training
from finetune.common.encoder import Base
from finetune.common.training import Example
from finetune.methods import vector_validation
from nlpdemo.models.transformer import load_tokenizer
from nlpdemo.topics.vectors.storage import Matrix, unit

LAYER = 8
DIMENSIONS = 192
DOUBT = 20  # the corpus's vector of a word that it used this often counts half
# The models', beside the corpus's 1, which it may not outweigh. A tie goes to the first.
WEIGHTS = (0.7, 0.5, 0.85, 1.0)


def best_blend(
    words: list[str], own: Matrix, others: list[Matrix], uses: list[int], language: str
) -> tuple[float, Matrix]:
    """Set them side by side and reduce the whole, with the weight that validates best."""
    trust = np.divide(uses, np.add(uses, DOUBT), dtype=np.float32)[:, None]
    theirs = np.hstack(others) / len(others) ** 0.5
    blends = {x: _reduce(np.hstack([trust * own, x * theirs]), whiten=False) for x in WEIGHTS}
    pairs, questions = vector_validation.pairs(language), vector_validation.analogies(language)

    def merit(weight: float) -> float:
        rho = vector_validation.agreement(words, blends[weight], pairs)
        accuracy = vector_validation.accuracy(words, blends[weight], questions)
        print(f"Weight {weight}: validation ρ {rho}, analogies {accuracy}")
        return (rho or 0) + (accuracy or 0)

    best = max(WEIGHTS, key=merit)
    return best, blends[best]


def _reduce(vectors: Matrix, whiten: bool) -> Matrix:
    size = min(DIMENSIONS, len(vectors) - 1, vectors.shape[1])
    return unit(PCA(size, whiten=whiten, random_state=0).fit_transform(vectors))


def from_bert(words: list[str], own: Matrix, base: Base, args: argparse.Namespace) -> Matrix:
    """A Chinese word is several characters to BERT, so it has to be read, not looked up."""
    if args.language == "zh":
        return _read(words, base, args.bf16)
    return _looked_up(words, own, base.folder, prefix="")


def from_gpt2(words: list[str], own: Matrix, folder: Path) -> Matrix:
    """It read the web, and knows the everyday words that an encyclopedia seldom uses."""
    return _looked_up(words, own, folder, prefix="Ġ")  # which is how its tokens spell a space


def _looked_up(words: list[str], own: Matrix, folder: Path, prefix: str) -> Matrix:
    """A model's embedding of each word that is one token to it.

    The pieces of another word would tell only how it is spelt. So its embedding is estimated from
    its own vector, by a linear map that is fitted to the words which have both.
    """
    ids, whole = load_tokenizer(folder).get_vocab(), dict[int, int]()
    for row, word in enumerate(words):
        for spelt in (word.upper(), word.title(), word):  # the last that it knows is taken
            if prefix + spelt in ids:
                whole[row] = ids[prefix + spelt]
    table = AutoModel.from_pretrained(folder).get_input_embeddings().weight.detach().numpy()
    known = _reduce(table[list(whole.values())], whiten=False)
    vectors = unit(Ridge().fit(own[list(whole)], known).predict(own).reshape(len(own), -1))
    vectors[list(whole)] = known
    return vectors


def _read(words: list[str], base: Base, bf16: bool) -> Matrix:
    """Each word read on its own: the mean over its characters of a middle layer's output."""
    device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
    tokenizer = base.tokenizer
    layers = min(base.config.num_hidden_layers, LAYER)
    model = AutoModel.from_pretrained(base.folder, num_hidden_layers=layers)
    model.to(device, torch.bfloat16 if bf16 else torch.float32)
    examples = [Example(ids, row) for row, ids in enumerate(tokenizer(words)["input_ids"])]
    vectors = np.zeros((len(words), model.config.hidden_size), np.float32)
    for batch in tqdm(training.batches(examples, 1024), "Reading with BERT", mininterval=2):
        inputs = training.collate([batch])
        rows = inputs.pop("labels")
        framing = torch.tensor([tokenizer.cls_token_id, tokenizer.sep_token_id])
        mask = (inputs["attention_mask"] * ~torch.isin(inputs["input_ids"], framing))[:, :, None]
        with torch.inference_mode():
            states = model(**{name: x.to(device) for name, x in inputs.items()}).last_hidden_state
        vectors[rows] = ((states.float().cpu() * mask).sum(1) / mask.sum(1).clamp(min=1)).numpy()
    return _reduce(unit(vectors), whiten=True)  # a few of this layer's directions dwarf the rest
