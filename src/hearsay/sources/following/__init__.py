"""A pipe, or a file that is still being written, as pieces of whole rows."""
