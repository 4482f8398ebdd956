"""Bytes and cells as rows, whichever tool wrote them."""
