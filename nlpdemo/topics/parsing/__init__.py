"""The structure of a sentence: probabilistic grammars, and CKY."""
