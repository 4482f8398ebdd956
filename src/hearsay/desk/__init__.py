"""The desk: sources fill the store, `updating` makes stories of it, and `web` shows them and takes decisions."""
