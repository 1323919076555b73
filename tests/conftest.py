import string

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """The folder of a random two-layer BERT with no head, whose pieces are single characters."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("tiny-bert")
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *".,'张三李四在去北京上海。"]
    pieces += [f"##{letter}" for letter in letters]
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        initializer_range=0.2,
    )
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def with_head(tiny_bert, tmp_path_factory):
    """Makes the folder of the tiny BERT with a random head for some labels."""
    import torch
    import transformers

    def make(auto_class, labels):
        folder = tmp_path_factory.mktemp("headed")
        torch.manual_seed(0)
        kind = getattr(transformers, auto_class)
        kind.from_pretrained(tiny_bert, id2label=dict(enumerate(labels))).save_pretrained(folder)
        transformers.AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(folder)
        return folder

    return make
