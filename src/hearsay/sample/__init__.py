"""A fictional, model-written stream of labelled posts, for trying hearsay and for tests."""

from hearsay.sample.generator import SITE, posts

__all__ = ["SITE", "posts"]
