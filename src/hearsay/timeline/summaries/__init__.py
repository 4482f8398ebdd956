"""A window's posts as a few lines."""
