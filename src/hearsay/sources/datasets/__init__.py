"""The public data sets, and how to get them."""
