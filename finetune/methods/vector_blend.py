"""Skip-gram vectors from a small corpus, strengthened with what BERT knows of each word."""

import numpy as np
import torch
from sklearn.decomposition import PCA
from tqdm import tqdm
from transformers import AutoModel

from finetune.common import training
from finetune.common.encoder import Base
from finetune.common.training import Example
from finetune.methods import vector_validation
from nlpdemo.topics.vectors.storage import Matrix, unit

LAYER = 8
DIMENSIONS = 256
WEIGHTS = (1.0, 0.5, 0.7, 0.85, 1.2, 1.5)  # BERT's, beside skip-gram's 1. A tie goes to the first


def best_blend(
    words: list[str], skip_gram: Matrix, bert: Matrix, language: str
) -> tuple[float, Matrix]:
    """Set the two side by side and reduce the pair, with the weight that validates best."""
    # A few of BERT's directions dwarf the rest, so its part is whitened first.
    whitened = _reduce(unit(bert), whiten=True)
    blends = {x: _reduce(np.hstack([skip_gram, x * whitened]), whiten=False) for x in WEIGHTS}
    pairs, questions = vector_validation.pairs(language), vector_validation.analogies(language)

    def merit(weight: float) -> float:
        rho = vector_validation.agreement(words, blends[weight], pairs)
        accuracy = vector_validation.accuracy(words, blends[weight], questions)
        print(f"BERT's weight {weight}: validation ρ {rho}, analogies {accuracy}")
        return (rho or 0) + (accuracy or 0)

    best = max(WEIGHTS, key=merit)
    return best, blends[best]


def _reduce(vectors: Matrix, whiten: bool) -> Matrix:
    size = min(DIMENSIONS, len(vectors) - 1, vectors.shape[1])
    return unit(PCA(size, whiten=whiten, random_state=0).fit_transform(vectors))


def bert_vectors(words: list[str], base: Base) -> Matrix:
    """Each word read on its own: the mean over its pieces of a middle layer's output."""
    device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
    tokenizer = base.tokenizer
    model = AutoModel.from_pretrained(
        base.folder, num_hidden_layers=min(base.config.num_hidden_layers, LAYER)
    )
    model.to(device)
    examples = [Example(ids, row) for row, ids in enumerate(tokenizer(words)["input_ids"])]
    vectors = np.zeros((len(words), model.config.hidden_size), np.float32)
    for batch in tqdm(training.batches(examples, 1024), "Reading with BERT", mininterval=2):
        inputs = training.collate([batch])
        rows = inputs.pop("labels")
        framing = torch.tensor([tokenizer.cls_token_id, tokenizer.sep_token_id])
        mask = (inputs["attention_mask"] * ~torch.isin(inputs["input_ids"], framing))[:, :, None]
        with torch.inference_mode():
            states = model(**{name: x.to(device) for name, x in inputs.items()}).last_hidden_state
        vectors[rows] = ((states.cpu() * mask).sum(1) / mask.sum(1).clamp(min=1)).numpy()
    return vectors
