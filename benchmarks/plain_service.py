"""The peer of the endpoint: a BentoML service around the plain verifier, as BentoML's quickstart would have it."""

from typing import Any

import bentoml


@bentoml.service(traffic={"timeout": 300})
class PlainService:
    def __init__(self) -> None:
        from benchmarks.plain_verifier import PlainVerifier

        self.verifier = PlainVerifier()

    @bentoml.api
    def verify(self, posts: list[dict[str, Any]]) -> dict[str, Any]:
        return dict(self.verifier.verify(posts))
