"""Tagging a sequence, for any topic: features, the HMM, the CRF, Viterbi and BIO."""
