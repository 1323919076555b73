"""One file a tab: its form, its layout, and what it shows."""
