"""The data that each shipped model is trained and scored on, by language."""

REVIEWS = {"en": ["sst2"], "zh": ["chnsenticorp-hotel", "waimai-10k", "online-shopping-10-cats"]}
POSTS = {"en": ["dynasent", "tweeteval-sentiment"], "zh": ["smp2020-ewect"]}  # these have neutral
EVERYDAY = {"en": "everyday-en", "zh": "everyday-zh"}
FRAGMENTS = {"en": "everyday-fragments-en", "zh": "everyday-fragments-zh"}
SENTIMENT = {
    x: [
        *REVIEWS[x],
        *POSTS[x],
        EVERYDAY[x],
        f"tatoeba-sentiment-{x}",
        f"wiki-facts-{x}",
        FRAGMENTS[x],
    ]
    for x in REVIEWS
}
NEWS_ENTITIES = {"en": ["conll2003"], "zh": ["msra-ner"]}  # all that the classic taggers learn from
NAMES = {"en": "everyday-names-en", "zh": "everyday-names-zh"}
# These are the project's own, and there only to fill gaps. No model is scored on them.
COMPOSED = (*FRAGMENTS.values(), *NAMES.values(), "sample-grammar-zh")
ENTITIES = {
    "en": ["conll2003", "wnut17", NAMES["en"]],
    "zh": ["msra-ner", "cluener2020", "weibo-ner", NAMES["zh"]],
}
SENSES = ["semcor", "wsd-unified"]  # the second has only validation and test
TREEBANKS = {"en": ["ud-english-ewt"], "zh": ["ud-chinese-gsdsimp", "sample-grammar-zh"]}
SEGMENTED = ["peoples-daily-1998", "sighan2005-pku"]  # the second has only test
PARALLEL = ["tatoeba-en-zh", "ntrex-en-zh"]  # the second has only test
QUESTIONS = {"en": ["squad"], "zh": ["cmrc2018"]}
SCORED_QUESTIONS = {"en": QUESTIONS["en"], "zh": [*QUESTIONS["zh"], "drcd-simplified"]}
TREES = {"en": ["ptb-sample", "gum-trees"], "zh": ["sinica-sample"]}

# Each source of word vectors, and how many times it is read. There is far less everyday text than
# encyclopedia, and visitors ask about everyday words.
CORPORA = {
    "en": {"wiki-en": 1, "cnn-dailymail": 2, "tatoeba-en-fr": 2, **dict.fromkeys(POSTS["en"], 3)},
    "zh": {
        **dict.fromkeys(["wiki-zh", "novels-zh", "online-shopping-10-cats"], 1),
        **dict.fromkeys(["stories-zh", "lcsts", "smp2020-ewect", "tatoeba-en-zh"], 2),
    },
}

PROSE = {"en": ["wiki-en"], "zh": ["stories-zh", "lcsts", "tatoeba-en-zh", "wiki-zh"]}
PROSE_CHARACTERS = 1_300_000  # of each source
SCORED_PROSE = ["stories-zh", "lcsts"]

# On a CPU, BERT has time for only a part of the data. These sets get that many times their share.
EMPHASIS = {
    **{"sst2": 3.5, "dynasent": 2, "tweeteval-sentiment": 2.2, "smp2020-ewect": 4},
    **{"everyday-en": 2, "everyday-zh": 2.5, "conll2003": 1.7, "cluener2020": 6, "weibo-ner": 3},
}
BERT_PROSE = {
    **{"stories-zh": 7, "lcsts": 5, "wiki-zh": 1},
    **{"smp2020-ewect": 1.2, "online-shopping-10-cats": 0.5},
}

# Word vectors are chosen on the first two of these and scored on the other two.
VALIDATION_PAIRS = {"en": "simlex999", "zh": "wordsim240-zh"}
VALIDATION_ANALOGIES = {"zh": "analogy-ca8-semantic"}
TEST_PAIRS = {"en": "wordsim353", "zh": "wordsim297-zh"}
TEST_ANALOGIES = {"en": "analogy-google", "zh": "analogy-ca-translated"}
