"""Times, ids, labels and text from the ways that people and programs spell them."""
