"""WhatsApp's chat export. Each phone spells the time in its own language's way.

Android: 3/14/26, 9:05 AM - Name: text
iPhone:  [14/03/2026, 09:05:10] Name: text
Copied:  [09:05, 14/03/2026] Name: text
"""

import re
from collections.abc import Iterator

import polars as pl

from hearsay.sources.declarations import declared
from hearsay.sources.ledger import Ledger
from hearsay.sources.platforms.finishing import with_written_links
from hearsay.sources.values.spellings import HALVES, with_centuries

_MARKS = "\u200e\u200f\u202a-\u202e\u2066-\u2069"  # of direction, which an iPhone also puts before its own words
_GAP = rf"[\s{_MARKS}]*"
_DATE = rf"\d{{1,4}}(?:{_GAP}[./-]\s?\d{{1,4}}){{2}}\.?"
_CLOCK = r"\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d)?[^\d\n\]–-]{0,16}"
_TIME = rf"{_DATE}[,،]?\s+[^\d\n]{{0,9}}{_CLOCK}|(?P<clock_first>\d\d?:\d\d[^\d\n]{{1,9}}{_DATE})"
_START = rf"^{_GAP}(?P<bracket>\[?)(?P<time>{_TIME})(?:\]\s|\s[-–]\s)"
_DELETED = "|".join(declared("values/words.yaml")["deleted"])
_OMITTED = "omitted|weggelassen|omitid[ao]|ocultad[ao]|absente?|omess[ao]"
_NO_WORDS = rf"^\u200e|^null$|^({_DELETED})\.?$|^Messages .* end-to-end encrypted\. "
# In any language, a note such as <This message was edited> ends the message, and an attached file's name begins it.
_ADDED = rf"(^|\s+)\u200e?<\p{{L}}[^<>@/\n]{{1,80}}>$|\s\u200e\w+ ({_OMITTED})$"
_ADDED += r"|^\u200e?\S+\.\w{3,4} \([^()\n]{1,40}\)(\n|$)"
_MENTIONED_NUMBER = rf"@[{_MARKS}]?\+?\d[\d\s()\p{{Pd}}]{{6,18}}\d"
_SAID = r'(?:(?P<name>(?:[^:\n"“]|["“][^:\n"”]*["”]){1,100}):(?:\s|$)(?P<said>(?s:.*)))?'  # no colon in quotes ends it


def recognises(head: bytes) -> bool:
    return bool(re.match(_START, head[:200].decode(errors="replace").lstrip()))


def read_chat(content: bytes, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """A line goes on with the message above it, unless it begins as the first does. So pasted messages stay text."""
    ledger.recognise("WhatsApp")
    lines = pl.DataFrame({"text": re.split(r"\r\n?|\n", content.decode())}).with_row_index("line", 1)
    parts = pl.col("text").str.extract_groups(_START + _SAID).struct.unnest()
    layout = pl.col("bracket") + pl.col("clock_first").is_null().cast(pl.String)
    alike = layout == layout.first(ignore_nulls=True)
    beside = pl.col("time").str.to_lowercase().str.replace_all(r"\PL", "")
    begins = alike & (
        pl.col("name").is_not_null() | beside.is_in([*HALVES]) | (beside == beside.first(ignore_nulls=True))
    )
    starts = lines.select("line", parts).select(pl.when(begins).then("line").cast(pl.Int64).forward_fill())["line"]
    messages = lines.group_by(line=starts, maintain_order=True).agg(pl.col("text").str.join("\n")).drop_nulls("line")
    name = pl.col("name").str.replace_all(rf"[{_MARKS}]|^~\s*", "").str.strip_chars()
    words = pl.col("said").str.strip_chars_end().str.replace_all(_ADDED, "")
    words = words.str.replace_all(_MENTIONED_NUMBER, "@member")
    rows = messages.select("line", parts).select(
        "line",
        time=_without_marks(pl.col("time")),
        text=pl.when(~words.str.contains(_NO_WORDS)).then(_without_marks(words).replace("", None)),
        name=name.str.replace(r"^(\d{7,15})$", "+$1"),
    )
    if ledger.options.day_first is None:
        rows = rows.with_columns(with_centuries(rows["time"], recent=True))
    ledger.notice("WhatsApp's own lines, and messages with no words", rows["text"].null_count())
    yield with_written_links(rows.drop_nulls("text"))


def _without_marks(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(f"[{_MARKS}]", "")
