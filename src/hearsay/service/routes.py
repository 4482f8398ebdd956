"""The path of a request: the guard, a bounded read, a queue, the answer."""

import logging
import traceback
from contextlib import suppress
from functools import partial

import zstandard
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from hearsay.encoders.transformer import cores
from hearsay.errors import InputError
from hearsay.evidence.checker import Checker
from hearsay.params import Params
from hearsay.scoring.champion import Champion
from hearsay.service import memory, metrics, page
from hearsay.service.answers import ENDPOINTS, Endpoint, ParsedRequest
from hearsay.service.bodies import declared_size, receive_json
from hearsay.service.guard import Guard
from hearsay.service.messages import ServedModel, as_fields
from hearsay.service.queues import WorkQueue
from hearsay.service.refusals import Refusal, reply

# Probes and browsers cannot send a token, and these say nothing of the model or its callers.
OPEN = {"/", "/docs.json", "/healthz", "/livez", "/readyz", *page.ASSETS}
GUARDED = {*ENDPOINTS, "/model", "/metrics"}

logger = logging.getLogger("bentoml.hearsay")


def guarded(app: ASGIApp, guard: Guard) -> ASGIApp:
    """`app` behind the guard. Unknown paths stop here too, since BentoML would keep metrics for each for ever."""

    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            try:
                guard.check_caller(headers, address=scope["server"][0])
                if scope["path"] in GUARDED:
                    guard.check_token(headers)
                elif scope["path"] not in OPEN:
                    raise Refusal(404, "There is no such path. See /docs.json.")
            except Refusal as refusal:
                return await _refuse(refusal)(scope, receive, send)
        return await app(scope, receive, send)

    return check


class _NotSmall(Exception):
    """A short body turned out to hold many posts to embed, or many windows to summarise."""


class Routes:
    """One worker's endpoints. Requests share only the models, what they remember, and the evidence."""

    def __init__(self, champion: Champion, checker: Checker, params: Params) -> None:
        self._checker = checker
        self._champion, self._params, self._limits = champion, params, params.service
        # One more thread than cores keeps the encoder fed while another request holds the interpreter.
        self._small = WorkQueue("small", min(cores(), 4) + 1, self._limits.small_queue)
        self._large = WorkQueue("large", 1, self._limits.large_queue)
        self._embedded = champion.encoder.embedded
        posts = [Route(path, partial(self._post, endpoint), methods=["POST"]) for path, endpoint in ENDPOINTS.items()]
        self.app = Starlette(routes=[*posts, Route("/model", self._model), Route("/", page.show)])

    async def _model(self, _: Request) -> Response:
        manifest = self._champion.manifest
        facts = {name: getattr(manifest, name) for name in ServedModel.__struct_fields__ if name != "model"}
        return reply(ServedModel(model=manifest.title, **facts))

    async def _post(self, endpoint: Endpoint, request: Request) -> Response:
        try:
            is_short = declared_size(request, self._limits) <= self._limits.small_bytes
            with (self._small if is_short else self._large).slot():
                body = await receive_json(request, self._limits)
            if len(body) <= self._limits.small_bytes:
                with suppress(_NotSmall):
                    return await self._small.run(partial(self._small_work, endpoint, body), request.is_disconnected)
            body = zstandard.compress(body, level=1)  # the queue then takes a third of the memory
            return await self._large.run(partial(self._large_work, endpoint, body), request.is_disconnected)
        except Refusal as refusal:
            return _refuse(refusal)
        except InputError as error:
            return _refuse(Refusal(422, as_fields(str(error))))
        except Exception as error:
            # An error's message may quote a post, so the log gets only its kind and its traceback.
            logger.error("%s at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
            return _refuse(Refusal(500, "The service failed on this request. Its log says where."))
        finally:
            embedded = self._champion.encoder.embedded
            metrics.EMBEDDED.inc(embedded - self._embedded)
            self._embedded = embedded

    def _small_work(self, endpoint: Endpoint, body: bytes) -> Response:
        parsed = endpoint.read(body, self._params)
        if endpoint.size(parsed) > self._limits.small_posts:
            raise _NotSmall
        return self._answer(endpoint, parsed, self._champion)

    def _answer(self, endpoint: Endpoint, parsed: ParsedRequest, champion: Champion) -> Response:
        result = endpoint.answer(parsed, champion, self._checker)
        if "input" in result:
            metrics.count(result)
        return reply(result)

    def _large_work(self, endpoint: Endpoint, compressed: bytes) -> Response:
        parsed = endpoint.read(zstandard.decompress(compressed), self._params)
        memory.trim()
        return self._answer(
            endpoint, parsed, self._champion._replace(predictor=memory.Trimming(self._champion.predictor))
        )


def _refuse(refusal: Refusal) -> Response:
    metrics.REFUSALS.labels(refusal.status).inc()
    return refusal.response()
