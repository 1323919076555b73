"""One vocabulary for both languages: Chinese by the character, and English by BPE."""

from collections.abc import Iterable

from tokenizers import (
    Regex,
    Tokenizer,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
    processors,
    trainers,
)
from transformers import PreTrainedTokenizerFast

END, UNKNOWN, PAD = "</s>", "<unk>", "<pad>"
MERGES = 3500


def train(sentences: Iterable[str]) -> PreTrainedTokenizerFast:
    sentences = list(sentences)
    tokenizer = Tokenizer(models.BPE(unk_token=UNKNOWN))
    # ▁ stands for a space, and for the start of an English sentence. Chinese has neither.
    tokenizer.normalizer = normalizers.Sequence(
        [
            normalizers.Prepend(" "),
            normalizers.Replace(Regex(r"\s+(?=[\p{Han}“])"), ""),
            normalizers.Replace(Regex(r"\s+"), "▁"),
        ]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(r"[▁']?[A-Za-z]+|▁?."), "isolated")
    tokenizer.decoder = decoders.Metaspace()
    size = (len(set("".join(sentences))) + MERGES) // 64 * 64 - 1  # with PAD, a size that GPUs like
    trainer = trainers.BpeTrainer(
        vocab_size=size, min_frequency=3, special_tokens=[END, UNKNOWN], show_progress=False
    )
    tokenizer.train_from_iterator(sentences, trainer)
    tokenizer.add_special_tokens([PAD])  # last, where Marian's models have it
    tokenizer.post_processor = processors.TemplateProcessing(f"$A {END}", special_tokens=[(END, 0)])
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        eos_token=END,
        unk_token=UNKNOWN,
        pad_token=PAD,
        model_input_names=["input_ids", "attention_mask"],
    )
