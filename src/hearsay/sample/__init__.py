"""A fictional, model-written stream of labelled posts, with evidence on it, for trying hearsay and for tests."""

from hearsay.sample.generator import SITE, evidence, posts

__all__ = ["SITE", "evidence", "posts"]
