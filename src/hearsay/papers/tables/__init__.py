"""The tables and figures of both papers, beside the values that they print."""
