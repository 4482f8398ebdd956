"""The posts table, and what follows from it alone: text, language, reposts and threads."""
