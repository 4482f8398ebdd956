"""What the readers refuse. Each limit is well above anything that a platform or a collector writes."""

MEGABYTE = 1 << 20

TEXT_CHARACTERS = 100_000  # Reddit allows 40,000, and X 25,000
LINE_BYTES = 256 * MEGABYTE
WHOLE_FILE_BYTES = 1024 * MEGABYTE  # for what cannot be read in pieces: a JSON document, or a workbook's XML
SHEET_CELLS = 50_000_000  # in the rectangle that holds a sheet's values, all of which is loaded
JSON_KEYS = 500  # that are looked at in the objects of a table, the known ones first
JSON_LEVELS = 1000  # Python's own limit on recursion, which the parsers keep to

# Exports shrink to between a fifth and a fiftieth. A file made to exhaust memory shrinks to a thousandth or less.
EXPANSION = 300
FREE_EXPANSION_BYTES = 64 * MEGABYTE
