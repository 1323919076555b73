"""The BERT part of `finetune.language_model`: an adapter teaches it to write left to right."""

import argparse
from collections.abc import Sequence

from finetune.common import encoder, run, training
from finetune.common.defaults import BERT_PROSE
from finetune.common.splits import Splits, sample
from finetune.common.training import Example, Schedule
from nlpdemo.data.examples import Review
from nlpdemo.errors import InputError
from nlpdemo.models.causal_bert import CausalBert, bert_id
from nlpdemo.models.folder import Manifest, write_vocabulary
from nlpdemo.models.tasks import FILL_MASK, GENERATE, WrongTask
from nlpdemo.text.normalisation import normalise
from nlpdemo.topics.generation.vocabulary import BOUNDARY, Vocabulary

CONTEXT = 128  # characters
VALIDATION_BLOCKS = 12  # from each source
GRID_LEVELS = 31  # this adapter bears coarser rounding than a tagger's does


def blocks(rows: Sequence[Review], vocabulary: Vocabulary) -> list[Example]:
    """Each text begins a block, as a prompt does. A character's label is the next character."""
    cut = []
    for row in rows:
        ids = [*vocabulary.encode(normalise(row.text).text).tokens, BOUNDARY]
        parts = (ids[at : at + CONTEXT + 1] for at in range(0, len(ids) - 1, CONTEXT))
        cut += [Example(part[:-1], part[1:]) for part in parts]
    return cut


def train(sets: list[Splits[Review]], vocabulary: Vocabulary, args: argparse.Namespace) -> Manifest:
    base = encoder.Base(args.language, args.base_model)
    if base.config.model_type != "bert":
        raise InputError("unusable_base_model", name=base.name)
    bert_ids = base.tokenizer.get_vocab()
    tokens = [token for token in vocabulary.tokens if bert_id(token, bert_ids) is not None]
    vocabulary = Vocabulary(tokens, "char")

    sources = [blocks(splits.train, vocabulary) for splits in sets]
    sizes = [sum(len(block.ids) for block in source) for source in sources]
    budgets = training.share(args.max_tokens, sizes, [BERT_PROSE.get(s.name, 1) for s in sets])
    examples = [
        source[i]
        for source, budget in zip(sources, budgets, strict=True)
        for i in training.choose([len(x.ids) for x in source], [1] * len(source), budget, args.seed)
    ]
    held_out = [
        block
        for s in sets
        for block in sample(blocks(s.validation, vocabulary), VALIDATION_BLOCKS, 0)
    ]

    network, untrained = encoder.pretrained(base, CausalBert, args)
    if untrained:  # such as the head that fills in a mask
        raise WrongTask(FILL_MASK, name=base.name)
    network.use_vocabulary(tokens, bert_ids)
    model = encoder.with_adapter(network, None, [], args)
    schedule = Schedule(args.epochs or 1, learning_rate=8e-4, batch_tokens=4 * CONTEXT, checks=4)
    report = training.fit(model, examples, held_out, schedule, args)
    if run.is_writer():
        encoder.save_adapter(model, base, args.draft, GRID_LEVELS)
        write_vocabulary(args.draft, tokens)
    config = {"base_model": base.name, "method": "lora", "context": CONTEXT}
    config |= {"unit": "char", "vocabulary_size": len(tokens)}
    return Manifest(GENERATE.name, "lora", args.language, config, run.provenance(args, **report))
