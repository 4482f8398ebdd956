"""Prefect flows. They order, retry, cache and fan out, and leave the computing to the library."""
