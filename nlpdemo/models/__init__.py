"""Which models exist, where their files are, and how each is loaded once."""
