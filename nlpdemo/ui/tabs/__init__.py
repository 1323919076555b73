"""One folder a tab: its form, its layout, and what it shows."""
