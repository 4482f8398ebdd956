"""Making models, and keeping track of them."""
