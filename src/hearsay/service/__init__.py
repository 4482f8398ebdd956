"""The HTTP service: `bento.py` declares it, and `routes.py` is the path of a request."""
