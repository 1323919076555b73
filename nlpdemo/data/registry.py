"""The data sets that have a name: what each is, whose it is, and where the Hub keeps it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dataset:
    kind: str  # "labelled" texts, "tagged" sentences, a "treebank", "prose", or a "benchmark"
    credit: str
    terms: str = "no licence stated"
    hub_id: str | None = None
    columns: tuple[str, ...] = ()  # where their names do not tell: the text, then the label
    labels: tuple[str, ...] = ()  # on the Hub: what the labels 0, 1, … stand for
    hub_config: str | None = None
    hub_revision: str | None = None
    articles: int = 0  # how much of a Wikipedia dump to read
    test_split: str = "test"
    nested_phrases: bool = False  # train holds sentences and the phrases inside them
    sample: str | None = None  # its file in nlpdemo/samples


_PARQUET = "refs/convert/parquet"  # these repositories hold scripts, which `datasets` cannot run

_MODEL_WRITTEN = "model-written and model-labelled"
_POLAR = ("negative", "positive")

REGISTRY = {
    f"sample-{topic}-{language}": Dataset(
        kind,
        f"sample {topic}, {_MODEL_WRITTEN}",
        "this project's",
        sample=f"{topic}-{language}{suffix}",
    )
    for kind, topic, suffix in [
        ("labelled", "reviews", ".csv"),
        ("labelled", "headlines", ".csv"),
        ("tagged", "entities", ".conll"),
    ]
    for language in ("en", "zh")
} | {
    "sample-grammar-en": Dataset(
        "treebank",
        f"sample sentences, {_MODEL_WRITTEN}",
        "this project's",
        sample="grammar-en.conllu",
    ),
    "sst2": Dataset(
        "labelled",
        "Stanford Sentiment Treebank, Socher et al. 2013; film reviews labelled by crowd workers",
        hub_id="stanfordnlp/sst2",
        columns=("sentence", "label"),
        test_split="validation",  # the test labels are not public
        nested_phrases=True,
    ),
    "chnsenticorp-hotel": Dataset(
        "labelled",
        "ChnSentiCorp hotel reviews from Ctrip, collected by Tan Songbo",
        hub_id="dirtycomputer/ChnSentiCorp_htl_all",
        columns=("review", "label"),
        labels=_POLAR,
    ),
    "waimai-10k": Dataset(
        "labelled",
        "food-delivery reviews from SophonPlus/ChineseNlpCorpus",
        hub_id="XiangPan/waimai_10k",
        columns=("review", "label"),
        labels=_POLAR,
    ),
    "online-shopping-10-cats": Dataset(
        "labelled", "shopping reviews from SophonPlus/ChineseNlpCorpus"
    ),
    "thucnews-titles": Dataset(
        "labelled", "Sina News headlines from THUCNews, by THUNLP, Tsinghua University"
    ),
    "ag-news": Dataset(
        "labelled",
        "AG News, Zhang, Zhao and LeCun 2015",
        "research and other non-commercial use",
        hub_id="fancyzhx/ag_news",
        columns=("text", "label"),
    ),
    "everyday-en": Dataset("labelled", f"short sentences, {_MODEL_WRITTEN}", "this project's"),
    "everyday-zh": Dataset("labelled", f"short sentences, {_MODEL_WRITTEN}", "this project's"),
    "conll2003": Dataset(
        "tagged",
        "CoNLL-2003, Tjong Kim Sang and De Meulder, University of Antwerp",
        "the text is Reuters copyright, under agreements filed with NIST",
        hub_id="eriktks/conll2003",
        columns=("tokens", "ner_tags"),
        hub_revision=_PARQUET,
    ),
    "msra-ner": Dataset(
        "tagged",
        "Microsoft Research Asia, SIGHAN 2006 bakeoff",
        hub_id="levow/msra_ner",
        columns=("tokens", "ner_tags"),
        hub_revision=_PARQUET,
    ),
    "ud-english-ewt": Dataset(
        "treebank",
        "Universal Dependencies English Web Treebank, annotated by Silveira, Dozat, Manning, "
        "Schuster, Schneider and others",
        "CC BY-SA 4.0 for the annotations; the texts remain their authors'",
    ),
    "ud-chinese-gsdsimp": Dataset(
        "treebank",
        "Universal Dependencies Chinese GSD, by Google; simplified by Peng Qi and Koichi Yasuoka",
        "CC BY-SA 4.0",
    ),
    "wiki-en": Dataset(
        "prose",
        "the contributors of English Wikipedia",
        "CC BY-SA 3.0",
        hub_id="wikimedia/wikipedia",
        hub_config="20231101.en",
        articles=14_000,
    ),
    "wiki-zh": Dataset(
        "prose",
        "the contributors of Chinese Wikipedia, with passages compiled for DRCD and CMRC 2018",
        "CC BY-SA 4.0",
        hub_id="wikimedia/wikipedia",
        hub_config="20231101.zh",
        articles=100_000,
    ),
    "tatoeba-en-zh": Dataset(
        "prose",
        "Chinese sentences by the volunteers of tatoeba.org, selected by manythings.org",
        "CC BY 2.0 (France)",
        columns=("zh",),
    ),
    "analogy-google": Dataset("benchmark", "Mikolov et al. 2013"),
    "wordsim353": Dataset("benchmark", "Finkelstein et al. 2002"),
    "simlex999": Dataset("benchmark", "Hill, Reichart and Korhonen 2015"),
    "analogy-ca8-semantic": Dataset("benchmark", "Li et al. 2018"),
    "analogy-ca-translated": Dataset("benchmark", "Chen et al. 2015"),
    "wordsim240-zh": Dataset("benchmark", "Wang Xiang et al. 2011"),
    "wordsim297-zh": Dataset("benchmark", "SemEval-2012 task 4"),
}
