"""Fact-checks as publishers give them out: schema.org's ClaimReview, and Google's Fact Check Tools API."""

import html
from collections.abc import Iterator
from typing import Any

_CONTAINERS = ("@graph", "dataFeedElement", "itemListElement", "item", "mainEntity", "claims")


def recognises(value: dict[str, Any]) -> bool:
    return any(
        key in value for key in ("@context", "@type", "claimReviewed", "claimReview", *_CONTAINERS[:2], "claims")
    )


def reviews(value: Any) -> Iterator[dict[str, Any]]:
    """Every review in a JSON value, as a row of the plain table."""
    for node in _listed(value):
        if not isinstance(node, dict):
            continue
        if "claimReviewed" in node or any(str(kind).endswith("ClaimReview") for kind in _listed(node.get("@type"))):
            yield _from_schema(node)
        elif "claimReview" in node or ("text" in node and "@type" not in node):
            yield from (_from_api(node, review) for review in _listed(node.get("claimReview")) or [{}])
        else:
            for key in _CONTAINERS:
                yield from reviews(node.get(key))


def _from_schema(review: dict[str, Any]) -> dict[str, Any]:
    """The review's `author` is the fact-checker. The author of `itemReviewed` made the claim."""
    rating, author = review.get("reviewRating"), review.get("author")
    score = _get(rating, "ratingValue")
    scale = f"{score} of {_get(rating, 'bestRating') or 5}" if score not in (None, "", "-1") else None
    # Where a journalist is named beside the organisation, the latter is who stands behind the finding.
    organisations = [node for node in _listed(author) if _get(node, "@type") != "Person"]
    names = (_get(node, "name") or _get(node) for node in (organisations, review.get("publisher"), author))
    return {
        "claim": _get(review, "claimReviewed"),
        "rating": _get(rating, "alternateName") or _get(rating, "name") or _get(rating) or scale,
        "title": _get(review, "headline") or _get(review, "name"),
        "publisher": next(filter(None, names), None),
        "url": _get(review, "url"),
        "time": _get(review, "datePublished") or _get(review, "dateModified"),
    }


def _from_api(claim: dict[str, Any], review: Any) -> dict[str, Any]:
    return {
        "claim": _get(claim, "text"),
        "rating": _get(review, "textualRating"),
        "title": _get(review, "title"),
        "publisher": _get(review, "publisher", "name") or _get(review, "publisher", "site"),
        "url": _get(review, "url"),
        "time": _get(review, "reviewDate") or _get(claim, "claimDate"),
    }


def _listed(value: Any) -> list[Any]:
    """In JSON-LD any property may hold one value or several."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _get(value: Any, *path: str) -> str | None:
    """The first text down a path of properties."""
    first = next(iter(_listed(value)), None)
    if isinstance(first, dict):
        return _get(first.get(path[0] if path else "@value"), *path[1:])
    if path or first is None or isinstance(first, list):
        return None
    text = str(first)
    return text if text.startswith("http") else html.unescape(text)  # "&copy=1" is no entity in an address
