"""How natural language processing works, in Chinese and English. Start at `nlpdemo.api`."""

__version__ = "0.1.0"
