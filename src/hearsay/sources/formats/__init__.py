"""Files and frames as cells of text or as JSON objects."""
