"""Which windows are moments."""
