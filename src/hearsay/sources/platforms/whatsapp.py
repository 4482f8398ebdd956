"""WhatsApp's chat export. Each phone spells the time in its own language's way.

Android: 3/14/26, 9:05 AM - Name: text
iPhone:  [14/03/2026, 09:05:10] Name: text
"""

import re
from collections.abc import Iterator

import polars as pl

from hearsay.sources.ledger import Ledger
from hearsay.sources.platforms.finishing import with_written_links

_MARKS = "\u200e\u200f\u202a-\u202e\u2066-\u2069"  # of direction, which an iPhone also puts before its own words
_START = (
    rf"^[{_MARKS}]?\[?(?P<date>\d{{1,4}}[./-]\s?\d\d?[./-]\s?\d{{1,4}})\.?,?\s+"
    r"(?P<hour>\d\d?)[:.](?P<rest>\d\d(?:[:.]\d\d)?)(?P<half>\s?[aApP]\.?\s?[mM]\.?)?(?:\]\s|\s[-–]\s)"
)
_NO_WORDS = (
    r"^\u200e|^<[^<>]{1,80}>$|^null$|^(This message was|You) deleted( this message)?\.?$|end-to-end encrypted\. "
)
_ADDED = r"\s*\u200e?<(This message was edited|attached: [^<>]*)>|^\u200e?\S+\.\w{3,4} \([^()\n]{1,40}\)(\n|$)"
_MENTIONED_NUMBER = rf"@[{_MARKS}]?\+?\d[\d -]{{6,16}}\d"


def recognises(head: bytes) -> bool:
    return bool(re.match(_START, head[:200].decode(errors="replace").lstrip()))


def read_chat(content: bytes, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """A line that does not begin with a time goes on with the message above it."""
    ledger.recognise("WhatsApp")
    lines = pl.DataFrame({"text": re.split(r"\r\n?|\n", content.decode())}).with_row_index("line", 1)
    starts = pl.when(pl.col("text").str.contains(_START)).then(pl.col("line").cast(pl.Int64)).forward_fill()
    messages = lines.group_by(line=starts, maintain_order=True).agg(pl.col("text").str.join("\n")).drop_nulls("line")
    parts = pl.col("text").str.extract_groups(_START + r"(?:(?P<name>[^:\n\"“]{1,100}):(?:\s|$)(?P<said>(?s:.*)))?")
    said = pl.col("said").str.strip_chars_end()
    name = pl.col("name").str.replace_all(rf"[{_MARKS}]|^~\s*", "").str.replace(r"^(\d{7,15})$", "+$1")
    words = said.str.replace_all(_ADDED, "").str.replace_all(_MENTIONED_NUMBER, "@member")
    rows = messages.select("line", parts.struct.unnest()).select(
        "line",
        time=pl.format(
            "{} {}:{} {}", "date", "hour", pl.col("rest").str.replace(r"\.", ":"), pl.col("half").fill_null("")
        ),
        text=pl.when(~words.str.contains(_NO_WORDS)).then(words.str.replace_all(f"[{_MARKS}]", "").replace("", None)),
        name=name,
    )
    ledger.notice("WhatsApp's own lines, and messages with no words", rows["text"].null_count())
    yield with_written_links(rows.drop_nulls("text"))
