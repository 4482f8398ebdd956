"""Alerts as messages to Slack and Teams. An address is a secret, so it is never stored or shown."""

import asyncio
import os
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

import aiohttp

from hearsay.desk import alerts
from hearsay.desk.store.database import Row, Store
from hearsay.errors import HearsayError, InputError
from hearsay.report.wording import clipped, without_links
from hearsay.sources.fetching import check_address

AT_ONCE = 10  # alerts in one message
TIMEOUT_SECONDS = 15


class Line(NamedTuple):
    text: str
    link: str


def slack(lines: list[Line]) -> dict[str, Any]:
    """A post is `plain_text`, where it can neither mention anyone nor hide a link."""
    blocks: list[dict[str, Any]] = []
    for line in lines:
        blocks.append({"type": "section", "text": {"type": "plain_text", "text": escape(line.text, quote=False)}})
        blocks.append({"type": "context", "elements": [{"type": "mrkdwn", "text": f"<{line.link}|Open the story>"}]})
    text = escape("\n".join(line.text for line in lines), quote=False)
    return {"text": text, "mrkdwn": False, "parse": "none", "unfurl_links": False, "blocks": blocks}


def teams(lines: list[Line]) -> dict[str, Any]:
    """An Adaptive Card. A post is a `TextRun`, which is not read as Markdown."""
    body: list[dict[str, Any]] = []
    for line in lines:
        body.append({"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": line.text}]})
        action = {"type": "Action.OpenUrl", "title": "Open the story", "url": line.link}
        body.append({"type": "ActionSet", "actions": [action]})
    card = {"type": "AdaptiveCard", "version": "1.2", "body": body}
    return {
        "type": "message",
        "attachments": [{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}],
    }


KINDS = {"HEARSAY_SLACK_WEBHOOK": ("Slack", slack), "HEARSAY_TEAMS_WEBHOOK": ("Teams", teams)}


@dataclass(frozen=True, repr=False)
class Webhook:
    name: str
    message: Callable[[list[Line]], dict[str, Any]]
    address: str

    def deliver(self, store: Store, link: Callable[[str | None, str], str]) -> bool:
        """Send the next alerts, if there are any. A webhook that is new starts with those raised from then on."""
        key = f"sent to {self.name}"
        with store.reading() as db:
            sent = db.recall(key)
            due = db.rows("SELECT * FROM alerts WHERE number > ? ORDER BY number LIMIT ?", sent, AT_ONCE)
            last = due[-1]["number"] if due else db.value("SELECT coalesce(max(number), 0) FROM alerts")
            prefix = "[Replay] " if db.recall("behind") else ""
            lines = [
                Line(f"{prefix}{story['alert']}.\n“{_words(story)}”", link(story["event"], story["id"]))
                for story in alerts.with_stories(db, due)
            ]
        if lines:
            asyncio.run(self._post(self.message(lines)))
        if due or sent is None:
            with store.writing() as db:
                db.remember(key, last)
        return bool(due)

    async def _post(self, message: dict[str, Any]) -> None:
        try:
            async with (
                aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(TIMEOUT_SECONDS), trust_env=True) as session,
                session.post(self.address, json=message, allow_redirects=False) as response,
            ):
                if response.status >= 300:
                    raise HearsayError(f"{self.name}'s webhook answered {response.status}. Its alerts are waiting.")
        except (aiohttp.ClientError, TimeoutError) as error:
            cause = type(error).__name__  # its message would give the address
            raise HearsayError(f"{self.name}'s webhook cannot be reached ({cause}). Its alerts are waiting.") from None


def from_environment() -> list[Webhook]:
    webhooks = []
    for variable, (name, message) in KINDS.items():
        if address := os.environ.get(variable, "").strip():
            try:
                check_address(address)
            except InputError:
                raise InputError(f"{variable} is not a web address. Set it to the one that {name} gave.") from None
            webhooks.append(Webhook(name, message, address))
    return webhooks


def _words(story: Row) -> str:
    """A rumour's links are left out, or the channel would spread them."""
    return clipped(without_links(story["quoted"] or story["headline"]), 400).replace("://", ": //")
