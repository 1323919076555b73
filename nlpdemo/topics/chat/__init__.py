"""Chat: a language model that was tuned to follow instructions, and the prompts that it reads."""
