"""Moments and stories of a stream that is still arriving."""
