"""The study behind the model card: other seeds, no sharing, less to go on, and raw streams."""
