"""The parts of speech of Universal Dependencies."""

UNIVERSAL = "NOUN PROPN PRON VERB AUX ADJ ADV DET NUM ADP PART CCONJ SCONJ INTJ PUNCT SYM X".split()
JOINT = "/"  # a model learns both tags as one, NOUN/NNS, so that they never disagree
