"""From a file as it was saved to a table of texts and labels. Start reading at table.py."""
