"""What is particular to each platform's rows, done to a whole batch of them."""

import re

import polars as pl

from hearsay.sources.ledger import Ledger
from hearsay.sources.values.ids import FORWARDED, checksums
from hearsay.sources.values.markup import all_from_html, unescape
from hearsay.sources.values.times import read_stamps

_ADDRESS = r"https?://[^\s<>\"]*[^\s<>\".,;:!?)\]]"
_BARE_ADDRESS = re.compile(r"(?<![\w/.@-])(?:[\w-]+\.)+[\w-]+(?:[/?]\S*)?")
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def _having(rows: pl.DataFrame, names: str) -> pl.DataFrame:
    return rows.with_columns(pl.lit(None, pl.String).alias(name) for name in names.split() if name not in rows.columns)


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


def twarc_csv(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """twarc-csv keeps each post on one line."""
    return x(rows, ledger).with_columns(pl.col("text").str.replace_all("\\n", "\n", literal=True))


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
    if "gone" in rows.columns:  # one commit may delete a post and write it again, and then only their order tells
        undone = pl.col("gone").any().over("id", "updated") & ~pl.struct("id", "updated").is_last_distinct()
        changed["gone"], other = pl.col("gone") & ~other & ~undone, other | undone
    if "quote_of" in rows.columns:  # lists and feeds are embedded in the same way
        changed["quote_of"] = pl.when(pl.col("quote_of").str.contains("/app.bsky.feed.post/")).then("quote_of")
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
    """Ids are kept without their `t1_` or `t3_`, as the `id` field has them."""
    rows = _having(rows, "id text title link_id parent_id quote_of author url links")
    if (numbers := rows["parent_id"].str.contains(r"^[0-9]{9,19}$")).any():  # Pushshift gives some in base 10
        bases = {number: _base_36(int(number)) for number in rows["parent_id"].filter(numbers)}
        rows = rows.with_columns(pl.col("parent_id").replace(bases))
    rows = rows.with_columns(
        pl.col("id", "link_id", "parent_id", "quote_of").str.strip_prefix("t1_").str.strip_prefix("t3_"),
        pl.col("text", "author").replace(["[deleted]", "[removed]", "NA", ""], None),
    )
    page, thread = pl.col("url").str.replace("^/", "https://www.reddit.com/"), pl.coalesce("link_id", "id")
    made = "https://www.reddit.com/comments/" + pl.coalesce(pl.col("link_id") + "/_/" + pl.col("id"), "id")
    rows = rows.with_columns(
        thread=thread,
        parent_id=pl.coalesce("parent_id", "link_id"),
        text=unescape(_joined(pl.when(pl.col("link_id").is_null()).then("title"), "text", separator="\n\n")),
        url=pl.when(page.str.starts_with("http")).then(page).otherwise(made),
        links=pl.when(~pl.col("links").str.contains(r"reddit\.com/.*comments/|^/")).then(unescape(pl.col("links"))),
    )
    return with_written_links(rows)


def _base_36(number: int) -> str:
    return (_base_36(number // 36) if number >= 36 else "") + _DIGITS[number % 36]


def telegram(rows: pl.DataFrame, _: Ledger) -> pl.DataFrame:
    """Where a forward does not name its original, its words stand for that."""
    if "forwarded" in (rows := _having(rows, "text repost_of")).columns:
        words = pl.when("forwarded").then(pl.format(FORWARDED + "{}", checksums(rows["text"])))
        rows = rows.with_columns(repost_of=pl.coalesce("repost_of", words))
    if "in_topic" in rows.columns:  # a message that answers none names its topic in that place
        answers = pl.col("in_topic").ne_missing("true") | pl.col("topic").is_not_null()
        rows = _having(rows, "topic parent_id").with_columns(parent_id=pl.when(answers).then("parent_id"))
    return with_written_links(rows)


def numbered_in_chat(rows: pl.DataFrame, _: Ledger) -> pl.DataFrame:
    """4CAT puts the chat before a message's number, and not before its parent's."""
    chat = pl.when(pl.col("parent_id").str.contains(r"^\d+$")).then(pl.col("id").str.replace(r"\d+$", ""))
    return _having(rows, "id parent_id").with_columns(parent_id=chat.fill_null("") + pl.col("parent_id"))
