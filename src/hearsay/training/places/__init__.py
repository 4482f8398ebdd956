"""What makes the files in places/data. docs/places.md gives the commands."""
