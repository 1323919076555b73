"""The first experiment in text classification: split, vectorise, train, evaluate and compare."""
