"""The data sets that have a name: what each is, whose it is, and where the Hub keeps it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dataset:
    credit: str
    terms: str = "no licence stated"
    hub_id: str | None = None
    columns: tuple[str, ...] = ()  # on the Hub: the text, then the label
    hub_config: str | None = None
    hub_revision: str | None = None
    articles: int = 0  # how much of a Wikipedia dump to read
    test_split: str = "test"
    nested_phrases: bool = False  # train holds sentences and the phrases inside them


_PARQUET = "refs/convert/parquet"  # these repositories hold scripts, which `datasets` cannot run

REGISTRY = {
    "sst2": Dataset(
        "Stanford Sentiment Treebank, Socher et al. 2013; film reviews labelled by crowd workers",
        hub_id="stanfordnlp/sst2",
        columns=("sentence", "label"),
        test_split="validation",  # the test labels are not public
        nested_phrases=True,
    ),
    "chnsenticorp-hotel": Dataset(
        "ChnSentiCorp hotel reviews from Ctrip, collected by Tan Songbo",
        hub_id="dirtycomputer/ChnSentiCorp_htl_all",
        columns=("review", "label"),
    ),
    "waimai-10k": Dataset(
        "food-delivery reviews from SophonPlus/ChineseNlpCorpus",
        hub_id="XiangPan/waimai_10k",
        columns=("review", "label"),
    ),
    "online-shopping-10-cats": Dataset("shopping reviews from SophonPlus/ChineseNlpCorpus"),
    "everyday-en": Dataset("short sentences, model-written and model-labelled", "this project's"),
    "everyday-zh": Dataset("short sentences, model-written and model-labelled", "this project's"),
    "conll2003": Dataset(
        "CoNLL-2003, Tjong Kim Sang and De Meulder, University of Antwerp",
        "the text is Reuters copyright, under agreements filed with NIST",
        hub_id="eriktks/conll2003",
        columns=("tokens", "ner_tags"),
        hub_revision=_PARQUET,
    ),
    "msra-ner": Dataset(
        "Microsoft Research Asia, SIGHAN 2006 bakeoff",
        hub_id="levow/msra_ner",
        columns=("tokens", "ner_tags"),
        hub_revision=_PARQUET,
    ),
    "wiki-en": Dataset(
        "the contributors of English Wikipedia",
        "CC BY-SA 3.0",
        hub_id="wikimedia/wikipedia",
        hub_config="20231101.en",
        articles=14_000,
    ),
    "wiki-zh": Dataset(
        "the contributors of Chinese Wikipedia, with passages compiled for DRCD and CMRC 2018",
        "CC BY-SA 4.0",
        hub_id="wikimedia/wikipedia",
        hub_config="20231101.zh",
        articles=100_000,
    ),
    "analogy-google": Dataset("Mikolov et al. 2013"),
    "wordsim353": Dataset("Finkelstein et al. 2002"),
    "simlex999": Dataset("Hill, Reichart and Korhonen 2015"),
    "analogy-ca-translated": Dataset("Chen et al. 2015"),
    "wordsim240-zh": Dataset("Wang Xiang et al. 2011"),
    "wordsim297-zh": Dataset("SemEval-2012 task 4"),
}

REVIEWS = {"en": ["sst2"], "zh": ["chnsenticorp-hotel", "waimai-10k", "online-shopping-10-cats"]}
EVERYDAY = {"en": "everyday-en", "zh": "everyday-zh"}
ENTITIES = {"en": ["conll2003"], "zh": ["msra-ner"]}
CORPORA = {"en": ["wiki-en"], "zh": ["wiki-zh", *REVIEWS["zh"]]}

# Word vectors are chosen on the first of these and scored on the other two.
VALIDATION_PAIRS = {"en": "simlex999", "zh": "wordsim240-zh"}
TEST_PAIRS = {"en": "wordsim353", "zh": "wordsim297-zh"}
TEST_ANALOGIES = {"en": "analogy-google", "zh": "analogy-ca-translated"}
