"""Named entities: a tag for each word, and the spans that the tags spell."""
