"""The data that each shipped model is trained and scored on, by language."""

REVIEWS = {"en": ["sst2"], "zh": ["chnsenticorp-hotel", "waimai-10k", "online-shopping-10-cats"]}
EVERYDAY = {"en": "everyday-en", "zh": "everyday-zh"}
ENTITIES = {"en": ["conll2003"], "zh": ["msra-ner"]}
TREEBANKS = {"en": ["ud-english-ewt"], "zh": ["ud-chinese-gsdsimp"]}
CORPORA = {"en": ["wiki-en"], "zh": ["wiki-zh", "online-shopping-10-cats"]}
PROSE = {"en": ["wiki-en"], "zh": [*REVIEWS["zh"], "tatoeba-en-zh", "wiki-zh"]}
PROSE_CHARACTERS = 1_500_000  # of each source that is not a review set

# Word vectors are chosen on the first two of these and scored on the other two.
VALIDATION_PAIRS = {"en": "simlex999", "zh": "wordsim240-zh"}
VALIDATION_ANALOGIES = {"zh": "analogy-ca8-semantic"}
TEST_PAIRS = {"en": "wordsim353", "zh": "wordsim297-zh"}
TEST_ANALOGIES = {"en": "analogy-google", "zh": "analogy-ca-translated"}
