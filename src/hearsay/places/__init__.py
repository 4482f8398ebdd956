"""The places that posts name: finding them, and locating them offline. docs/places.md gives the method."""
