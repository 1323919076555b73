"""The data sets that have a name: what each is, whose it is, and where the Hub keeps it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Dataset:
    # One of: labelled, tagged, segmented, treebank, trees, senses, prose, parallel, questions,
    # and benchmark.
    kind: str
    credit: str
    terms: str = "no licence stated"
    hub_id: str | None = None
    columns: tuple[str, ...] = ()  # where their names do not tell: the text, then the label
    labels: tuple[str, ...] = ()  # on the Hub: what the labels 0, 1, … stand for
    hub_config: str | None = None
    hub_revision: str | None = None
    articles: int = 0  # how much of a Wikipedia dump to read
    test_split: str = "test"
    most_validation: int | None = None  # the rest of its validation rows are trained on
    nested_phrases: bool = False  # train holds sentences and the phrases inside them
    sample: str | None = None  # its file in nlpdemo/samples
    # Our name for each of its own labels. A row or an entity with any other label is left out.
    renamed: dict[str, str] = field(default_factory=dict)
    splits: str = ""  # for a card, where they are not the published ones
    made_from: str | None = None  # `finetune/` labels this set's text by a rule


_PARQUET = "refs/convert/parquet"  # these repositories hold scripts, which `datasets` cannot run

_MODEL_WRITTEN = "model-written and model-labelled"
_POLAR = ("negative", "positive")
_RECUT = (
    "A copy without the training file is pooled and cut afresh, 80/10/10, so its scores cannot be "
    "compared with published ones."
)
_TATOEBA = "sentences by the volunteers of tatoeba.org, selected by manythings.org"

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
        ("treebank", "grammar", ".conllu"),
    ]
    for language in ("en", "zh")
} | {
    "sample-words-zh": Dataset(
        "segmented", f"sample sentences, {_MODEL_WRITTEN}", "this project's", sample="words-zh.txt"
    ),
    "sample-trees-en": Dataset(
        "trees", f"sample sentences, {_MODEL_WRITTEN}", "this project's", sample="grammar-en.trees"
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
    "dynasent": Dataset(
        "labelled",
        "DynaSent, Potts et al. 2021; sentences from Yelp and by crowd workers, who labelled them",
        "CC BY 4.0",
        splits=_RECUT,
    ),
    "tweeteval-sentiment": Dataset(
        "labelled",
        "tweets of SemEval-2017 task 4, Rosenthal et al.; labelled by crowd workers",
        "released without restrictions, though Twitter's terms may apply",
        hub_id="cardiffnlp/tweet_eval",
        columns=("text", "label"),
        hub_config="sentiment",
        splits=_RECUT,
    ),
    "smp2020-ewect": Dataset(
        "labelled",
        "Weibo posts, labelled by the organisers of the SMP2020-EWECT evaluation",
        splits="Happy is positive; angry, sad and afraid are negative; surprised is left out.",
        renamed={"happy": "positive", "neutral": "neutral"}
        | dict.fromkeys(["angry", "sad", "fear"], "negative"),
    ),
    **{
        f"tatoeba-sentiment-{language}": Dataset(
            "labelled",
            f"{_TATOEBA}; labelled by rule, with the VADER lexicon of Hutto and Gilbert 2014",
            "CC BY 2.0 (France)",
            made_from="tatoeba-en-zh",
        )
        for language in ("en", "zh")
    },
    **{
        f"wiki-facts-{language}": Dataset(
            "labelled",
            "short sentences by the contributors of Wikipedia, taken to be neutral",
            "CC BY-SA",
            made_from=f"wiki-{language}",
        )
        for language in ("en", "zh")
    },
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
    **{
        f"everyday-{topic}-{language}": Dataset(kind, f"{what}, {_MODEL_WRITTEN}", "this project's")
        for topic, kind, what in [
            ("fragments", "labelled", "single words and greetings"),
            ("names", "tagged", "short sentences with names"),
        ]
        for language in ("en", "zh")
    },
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
    "wnut17": Dataset(
        "tagged",
        "WNUT 2017, Derczynski et al.; social media, labelled by crowd workers",
        "CC BY 4.0",
        renamed={"person": "PER", "location": "LOC", "group": "ORG", "corporation": "ORG"}
        | dict.fromkeys(["product", "creative-work"], "MISC"),
        most_validation=300,
        splits="Its training file is all tweets, so all but 300 validation rows are added to it.",
    ),
    "cluener2020": Dataset(
        "tagged",
        "CLUENER2020, Xu et al.; Sina news",
        renamed={"name": "PER", "address": "LOC", "scene": "LOC"}
        | dict.fromkeys(["company", "government", "organization"], "ORG"),
    ),
    "weibo-ner": Dataset(
        "tagged",
        "Peng and Dredze 2015, Johns Hopkins University; revised by Hangfeng He",
        "CC BY-SA 3.0 for the annotations; the posts follow Weibo's terms",
        test_split="validation",
        renamed={"PER.NAM": "PER", "ORG.NAM": "ORG", "LOC.NAM": "LOC", "GPE.NAM": "LOC"},
    ),
    "semcor": Dataset(
        "senses",
        "SemCor, Miller et al., Princeton University; the Brown corpus, tagged by hand",
        "Princeton's licence, which allows any use",
    ),
    "wsd-unified": Dataset(
        "senses",
        "the Senseval and SemEval test sets, tagged by their organisers and unified by Raganato, "
        "Camacho-Collados and Navigli 2017",
        splits="It is used only to validate and to test.",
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
        splits="In training, 也, 都 and the like are relabelled as adverbs, and 如果, 因为 and the "
        "like as conjunctions. The test set is left as it is, so these count as errors.",
    ),
    "peoples-daily-1998": Dataset(
        "segmented",
        "People's Daily of January 1998, segmented by the Institute of Computational Linguistics, "
        "Peking University, with Fujitsu",
        "no licence stated; its SIGHAN 2005 release is for non-commercial use",
    ),
    "sighan2005-pku": Dataset(
        "segmented",
        "Peking University's test set for the SIGHAN 2005 bakeoff",
        "non-commercial use",
        splits="It is used only to test.",
    ),
    "ptb-sample": Dataset(
        "trees",
        "NLTK's sample of the Penn Treebank, Marcus et al., University of Pennsylvania",
        "copyright LDC 1995, for non-commercial use only",
    ),
    "gum-trees": Dataset(
        "trees",
        "the GUM corpus, Amir Zeldes and students, Georgetown University",
        "CC BY 4.0 for the annotations; CC BY or CC BY-SA for the texts",
        splits="Its trees are another parser's output, so a score on them measures agreement.",
    ),
    "sinica-sample": Dataset(
        "trees",
        "NLTK's sample of the Sinica Treebank, CKIP, Academia Sinica; in Simplified characters",
        "CC BY-NC-SA 2.5",
        splits="A tree is a clause of about ten words, and not a whole sentence.",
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
    "tatoeba-en-zh": Dataset("parallel", _TATOEBA, "CC BY 2.0 (France)", columns=("zh",)),
    "ntrex-en-zh": Dataset(
        "parallel",
        "NTREX-128, Federmann et al. 2022, Microsoft; news translated by people",
        "CC BY-SA 4.0",
        splits="It is used only to test.",
    ),
    "tatoeba-en-fr": Dataset("prose", f"English {_TATOEBA}", "CC BY 2.0", columns=("en",)),
    "cnn-dailymail": Dataset(
        "prose",
        "news articles collected by Hermann et al. 2015",
        "the articles remain their publishers'",
        columns=("text",),
    ),
    "stories-zh": Dataset(
        "prose",
        "fairy tales and children's reading passages, collected by Cui et al., HIT and iFLYTEK",
        "CC BY-SA 4.0",
    ),
    "novels-zh": Dataset(
        "prose",
        "fiction by Lu Xun, Xiao Hong, Yu Dafu, Li Jieren, Lao She and Zhang Henshui",
        "public domain in China; some of it is still in copyright elsewhere",
    ),
    "lcsts": Dataset(
        "prose",
        "LCSTS, Hu, Chen and Zhu 2015, Harbin Institute of Technology; news posts from Weibo",
        "for research, and no commercial use without permission",
        columns=("text",),
    ),
    "cmrc2018": Dataset(
        "questions",
        "CMRC 2018, Cui et al. 2019, HIT and iFLYTEK; people's questions on Wikipedia passages",
        "CC BY-SA 4.0",
        hub_id="hfl/cmrc2018",
    ),
    "drcd-simplified": Dataset(
        "questions",
        "DRCD, Shao et al. 2018, Delta Electronics; people's questions on Wikipedia passages",
        "CC BY-SA 3.0",
        splits="It is converted to Simplified characters, and has no training split here.",
    ),
    "squad": Dataset(
        "questions",
        "SQuAD 1.1, Rajpurkar et al. 2016; crowd workers' questions on Wikipedia passages",
        "CC BY-SA 4.0",
        hub_id="rajpurkar/squad",
        splits="Its test answers are not public, so every third article of its validation split "
        "validates, and the others test.",
    ),
    "stsb-en": Dataset("benchmark", "STS Benchmark, Cer et al. 2017", "scores CC BY-SA 4.0"),
    "stsb-zh": Dataset(
        "benchmark", "STS Benchmark, machine-translated by Philip May", "scores CC BY-SA 4.0"
    ),
    "csl-titles": Dataset(
        "benchmark", "CSL, Li et al. 2022; abstracts and titles of journal papers", "Apache-2.0"
    ),
    "analogy-google": Dataset("benchmark", "Mikolov et al. 2013"),
    "wordsim353": Dataset("benchmark", "Finkelstein et al. 2002"),
    "simlex999": Dataset("benchmark", "Hill, Reichart and Korhonen 2015"),
    "analogy-ca8-semantic": Dataset("benchmark", "Li et al. 2018"),
    "analogy-ca-translated": Dataset("benchmark", "Chen et al. 2015"),
    "wordsim240-zh": Dataset("benchmark", "Wang Xiang et al. 2011"),
    "wordsim297-zh": Dataset("benchmark", "SemEval-2012 task 4"),
}
