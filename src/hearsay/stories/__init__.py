"""Threads grouped by the claim that they make."""
