"""What is particular to each platform's rows, done to a whole batch of them."""

import re

import polars as pl
from numpy import base_repr

from hearsay.sources.ledger import Ledger
from hearsay.sources.values.markup import all_from_html, unescape
from hearsay.sources.values.times import read_stamps

_ADDRESS = r"https?://[^\s<>\"]*[^\s<>\".,;:!?)\]]"
_BARE_ADDRESS = re.compile(r"(?<![\w/.@-])(?:[\w-]+\.)+[\w-]+(?:[/?]\S*)?")


def _having(rows: pl.DataFrame, names: str) -> pl.DataFrame:
    absent = [pl.lit(None, pl.String).alias(name) for name in names.split() if name not in rows.columns]
    return rows.with_columns(absent) if absent else rows


def _joined(*parts: pl.Expr | str, separator: str = " ") -> pl.Expr:
    return pl.concat_str(*parts, separator=separator, ignore_nulls=True).replace("", None)


def with_written_links(rows: pl.DataFrame) -> pl.DataFrame:
    """For the platforms that leave a link in the text as it was typed."""
    if not (rows := _having(rows, "text"))["text"].str.contains("://", literal=True).any():
        return rows
    written = pl.col("text").str.extract_all(_ADDRESS).list.join(" ").replace("", None)
    return _having(rows, "links").with_columns(links=_joined(written, "links"))


def x(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """An edit is a tweet with a new id, and lists those of all the versions."""
    rows = _having(rows, "id time text author")
    page = pl.format("https://x.com/{}/status/{}", pl.col("author").fill_null("i"), "id")
    changed = {"text": unescape(pl.col("text")), "url": page}
    if "repost_of" in rows.columns:  # X gives each retweet a conversation of its own, and the links of its original
        links = {"thread", "parent_id", "quote_of"} & {*rows.columns}
        changed |= {name: pl.when(pl.col("repost_of").is_null()).then(name) for name in links}
    if "point" in rows.columns:
        changed |= {name: pl.col("point").str.split_exact(" ", 1).struct[i] for i, name in enumerate(("lon", "lat"))}
    if "bought" in rows.columns:
        changed["badge_type"] = pl.coalesce(pl.when("bought").then(pl.lit("blue")), "^badge_type$")
    if "versions" in rows.columns and len(edited := rows["versions"].filter(rows["versions"].str.contains(r"\d\D+\d"))):
        for first, *edits in edited.str.extract_all(r"\d+").to_list():
            for edit in edits:
                ledger.revisions.rename(edit, first)
        changed["updated"] = pl.when(pl.col("versions").str.extract(r"(\d+)") != pl.col("id")).then("time")
    return rows.with_columns(**changed)


def bluesky(rows: pl.DataFrame, _: Ledger) -> pl.DataFrame:
    """A client may claim any time. Bluesky's `sortAt` is the earlier of that and when a server first saw the post."""
    rows = _having(rows, "id time updated author_id")
    rows = rows.with_columns(read_stamps(rows["time"]), read_stamps(rows["updated"]))
    is_post = pl.col("id").str.contains("/app.bsky.feed.post/", literal=True).fill_null(False)
    other = ~(is_post | pl.col("id").str.contains("/app.bsky.feed.repost/", literal=True).fill_null(False))
    page = pl.col("id").str.strip_prefix("at://").str.replace("/app.bsky.feed.post/", "/post/", literal=True)
    changed = {"time": pl.min_horizontal("time", "updated"), "author": pl.coalesce("^author$", "author_id")}
    if "repost_of" in rows.columns:
        is_post &= pl.col("repost_of").is_null()
    if "deleted" in rows.columns:  # one commit may delete a post and write it again, and then only their order tells
        undone = pl.col("deleted").any().over("id", "updated") & ~pl.struct("id", "updated").is_last_distinct()
        changed["deleted"], other = pl.col("deleted") & ~other & ~undone, other | undone
    if {"verification", "verifier"} & {*rows.columns}:  # granted by Bluesky and its trusted verifiers, and not for sale
        changed["author_verified"] = _joined("^(verification|verifier)$").str.contains(r"\bvalid")
    if "links" in rows.columns and "text" in rows.columns:
        linked = rows["links"].is_not_null() & rows["text"].is_not_null()
        texts = [_with_whole_links(*row) for row in rows.filter(linked).select("text", "links").iter_rows()]
        changed["text"] = pl.lit(rows["text"].clone().scatter(linked.arg_true(), pl.Series(texts, dtype=pl.String)))
    if "images" in rows.columns:  # the same file has the same name, whoever posts it
        folder = pl.format("https://cdn.bsky.app/img/feed_fullsize/plain/{}/", "author_id")
        names = pl.col("images").str.split_exact(" ", 3).struct
        changed["links"] = _joined("^links$", *(folder + names[place] for place in range(4)))
    return rows.with_columns(**changed, other=other, url=pl.when(is_post).then("https://bsky.app/profile/" + page))


def _with_whole_links(text: str, links: str) -> str:
    """The app shortens a link to host/path..., which would be read as words."""
    whole = {re.sub(r"^https?://(www\.)?", "", link): link for link in links.split()[:50]}

    def restored(found: re.Match[str]) -> str:
        shown = found[0].rstrip(".,;:!?)…").removeprefix("www.")
        fits = (link for bare, link in whole.items() if bare.startswith(shown) and shown.startswith(bare.split("/")[0]))
        return next(fits, found[0])

    return _BARE_ADDRESS.sub(restored, text)


def mastodon(rows: pl.DataFrame, _: Ledger) -> pl.DataFrame:
    """A verified link on a profile shows who controls a web page, and not who they are, so no author is verified."""
    rows = _having(rows, "text warning")
    plain = all_from_html(rows["text"]).replace("", None)
    return with_written_links(rows.with_columns(text=_joined("warning", pl.lit(plain), separator="\n\n")))


def reddit(rows: pl.DataFrame, _: Ledger) -> pl.DataFrame:
    """A submission's title begins its text. Pushshift gives some parents in base 10."""
    rows = _having(rows, "text title link_id parent_id links")
    bases = {n: base_repr(int(n), 36).lower() for n in rows["parent_id"].str.extract(r"^[0-9]{9,19}$", 0).drop_nulls()}
    text = _joined(pl.when(pl.col("link_id").is_null()).then("title"), "text", separator="\n\n")
    parent = pl.col("parent_id").replace(bases)
    return with_written_links(rows.with_columns(parent, unescape(pl.col("links")), text=unescape(text)))


def telegram(rows: pl.DataFrame, _: Ledger) -> pl.DataFrame:
    """In a forum, a message that answers none names its topic in that place."""
    if "in_topic" in rows.columns:
        answers = pl.col("in_topic").ne_missing("true") | pl.col("topic").is_not_null()
        rows = _having(rows, "topic parent_id").with_columns(parent_id=pl.when(answers).then("parent_id"))
    return with_written_links(rows)
