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
_GAP = rf"[\s{_MARKS}]*"
_START = (
    rf"^{_GAP}(?P<bracket>\[?)(?P<date>\d{{1,4}}(?:{_GAP}[./-]\s?\d{{1,4}}){{2}})\.?[,،]?\s+(?P<before>[^\d\n]{{0,9}})"
    r"(?P<hour>\d\d?)(?:[:.]| h )(?P<rest>\d\d(?:[:.]\d\d)?)(?P<after>[^\d\n\]–-]{0,16})(?:\]\s|\s[-–]\s)"
)
_DIGITS = [chr(zero + digit) for zero in (0x660, 0x6F0, 0x966, 0x9E6) for digit in range(10)]  # Arabic to Bengali
# The words beside a clock, without dots or spaces. A time with any other word is rejected, and never guessed.
_HALVES = {
    **dict.fromkeys("am vorm morgens vormittags öö ص πμ 오전 上午 早上 清晨 凌晨 午前".split(), "AM"),  # noqa: SIM905
    **dict.fromkeys("pm nachm mittags nachmittags abends ös م μμ 오후 下午 中午 傍晚 晚上 午後".split(), "PM"),  # noqa: SIM905
    **dict.fromkeys(["à", "às", "klo", "kl", "uhr"], ""),
}
_DELETED = (
    "This message was deleted|You deleted this message|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|"
    "Se eliminó este mensaje|Eliminaste este mensaje|Mensagem apagada|Esta mensagem foi apagada|"
    "Ce message a été supprimé|Vous avez supprimé ce message|Questo messaggio è stato eliminato|Pesan ini dihapus|"
    "Bu mesaj silindi|Данное сообщение удалено|تم حذف هذه الرسالة"
)
_NO_WORDS = rf"^\u200e|^null$|^({_DELETED})\.?$|^Messages .* end-to-end encrypted\. "
# In any language, a note such as <This message was edited> ends the message, and an attached file's name begins it.
_ADDED = r"(^|\s+)\u200e?<\p{L}[^<>@/\n]{1,80}>$|\s\u200e\w+ omitted$|^\u200e?\S+\.\w{3,4} \([^()\n]{1,40}\)(\n|$)"
_MENTIONED_NUMBER = rf"@[{_MARKS}]?\+?\d[\d\s()\p{{Pd}}]{{6,18}}\d"
_SAID = r'(?:(?P<name>(?:[^:\n"“]|["“][^:\n"”]*["”]){1,100}):(?:\s|$)(?P<said>(?s:.*)))?'  # no colon in quotes ends it


def recognises(head: bytes) -> bool:
    return bool(re.match(_START, head[:200].decode(errors="replace").lstrip()))


def read_chat(content: bytes, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """A line goes on with the message above it, unless it begins as the first does. So pasted messages stay text."""
    ledger.recognise("WhatsApp")
    lines = pl.DataFrame({"text": re.split(r"\r\n?|\n", content.decode())}).with_row_index("line", 1)
    parts = pl.col("text").str.extract_groups(_START + _SAID).struct.unnest()
    alike = pl.col("bracket") == pl.col("bracket").first(ignore_nulls=True)
    begins = alike & (pl.col("name").is_not_null() | _half().is_in(["", *_HALVES]))
    starts = lines.select("line", parts).select(pl.when(begins).then(pl.col("line").cast(pl.Int64)).forward_fill())[
        "line"
    ]
    messages = lines.group_by(line=starts, maintain_order=True).agg(pl.col("text").str.join("\n")).drop_nulls("line")
    name = pl.col("name").str.replace_all(rf"[{_MARKS}]|^~\s*", "").str.strip_chars()
    words = pl.col("said").str.strip_chars_end().str.replace_all(_ADDED, "")
    words = words.str.replace_all(_MENTIONED_NUMBER, "@member")
    rows = messages.select("line", parts).select(
        "line",
        time=_time(),
        text=pl.when(~words.str.contains(_NO_WORDS)).then(words.str.replace_all(f"[{_MARKS}]", "").replace("", None)),
        name=name.str.replace(r"^(\d{7,15})$", "+$1"),
    )
    ledger.notice("WhatsApp's own lines, and messages with no words", rows["text"].null_count())
    yield with_written_links(rows.drop_nulls("text"))


def _half() -> pl.Expr:
    return (pl.col("before") + pl.col("after")).str.to_lowercase().str.replace_all(rf"[\s.{_MARKS}]", "")


def _time() -> pl.Expr:
    """East Asia puts the year first, even when it has two digits."""
    half, date = _half(), pl.col("date").str.replace_all(f"[{_MARKS}]", "")
    year_first = half.str.contains(r"[\p{Han}\p{Hangul}]") & date.str.contains(r"^\d\d\D.*\D\d\d?$")
    date = pl.when(year_first).then("20" + date).otherwise(date)
    time = pl.format("{} {}:{} {}", date, "hour", pl.col("rest").str.replace(r"\.", ":"), half.replace(_HALVES))
    return time.str.replace_many(_DIGITS, list("0123456789" * 4))
