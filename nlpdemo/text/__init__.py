"""Plain text: its language, its words and its bytes."""
