"""The desk's one SQLite file. Each module's functions take a connection, so the caller decides what is atomic."""
