"""The path of a request: the guard, the sign-in, a bounded body, and the page or call that answers."""

import hmac
import secrets
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from itsdangerous import BadData, URLSafeTimedSerializer
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from hearsay.desk.running import Desk
from hearsay.desk.store import log
from hearsay.desk.store.database import CannotWrite
from hearsay.desk.store.lists import NoSuchStory
from hearsay.desk.web import api, exports, forms, now, pages, situation, story
from hearsay.desk.web.visit import Visit
from hearsay.durations import DAY
from hearsay.errors import HearsayError, InputError
from hearsay.report import templating
from hearsay.service.bodies import receive, receive_json
from hearsay.service.guard import Guard
from hearsay.service.refusals import Refusal, reply

STATIC = Path(__file__).with_name("static")
SESSION_SECONDS = 7 * DAY
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",  # or a deleted post would live on in the browser's cache
}

Answer = Callable[..., Response]

PAGES: dict[str, Answer] = {
    "/": now.show,
    "/stories": now.show_list,
    "/story": story.show,
    "/thread": story.show_thread,
    "/places": pages.show_places,
    "/search": pages.show_search,
    "/log": pages.show_log,
    "/statements": pages.show_statements,
    "/report": situation.show,
    "/report.md": situation.as_markdown,
    "/decisions.csv": exports.decisions,
    "/log.csv": exports.whole_log,
}
FORMS: dict[str, Answer] = {
    "/seen": now.mark_seen,
    "/decide": forms.decide,
    "/merge": forms.merge,
    "/split": forms.split,
    "/reject": forms.reject,
    "/statements": forms.add_statement,
    "/watch": forms.watch,
    "/assess": forms.assess,
    "/undo": forms.undo,
}
CALLS: list[tuple[str, str, Answer]] = [
    ("POST", "/api/posts", api.add_posts),
    ("GET", "/api/stories", api.list_stories),
    ("GET", "/api/stories/{id:path}", api.get_story),
    ("PATCH", "/api/stories/{id:path}", api.change_story),
]
ASSETS = {
    "/style.css": (templating.TEMPLATES / "style.css", "text/css"),
    "/desk.css": (STATIC / "desk.css", "text/css"),
    "/desk.js": (STATIC / "desk.js", "text/javascript"),
}


def application(desk: Desk, guard: Guard, say: Callable[[str], None]) -> Starlette:
    door = _Door(desk, guard, say)
    public: dict[str, Answer] = {
        path: partial(_asset, file.read_bytes(), kind) for path, (file, kind) in ASSETS.items()
    }
    public |= {"/readyz": lambda _: reply({"ready": True}), "/sign-in": door.show_sign_in}
    guarded = [*(("GET", *page) for page in PAGES.items()), *(("POST", *form) for form in FORMS.items()), *CALLS]
    opened = [*(("GET", *page) for page in public.items()), ("POST", "/sign-in", door.sign_in)]
    routes = [
        Route(path, partial(door.answer, answer, is_open), methods=[method])
        for is_open, listed in ((False, guarded), (True, [*opened, ("POST", "/sign-out", door.sign_out)]))
        for method, path, answer in listed
    ]
    return Starlette(routes=routes, exception_handlers={HTTPException: door.answer_unknown})


class _Door:
    def __init__(self, desk: Desk, guard: Guard, say: Callable[[str], None]) -> None:
        self._desk, self._guard, self._say = desk, guard, say
        with desk.store.writing() as db:
            if (secret := db.recall("secret")) is None:
                db.remember("secret", secret := secrets.token_hex(32))
        self._signer = URLSafeTimedSerializer(secret + guard.token)  # so a new token signs everyone out
        self._cookie = f"hearsay-{secret[:6]}"  # a browser gives one host's cookies to all of its ports

    async def answer(self, answer: Answer, is_open: bool, request: Request) -> Response:
        visit = Visit(self._desk, request, request.query_params, self._name(request))
        is_call = request.url.path.startswith("/api/")
        try:
            self._check_caller(request)
            if self._guard.token and not (is_open or visit.name):
                if not (is_call or (request.method == "GET" and "authorization" in request.headers)):
                    back = visit.here() if request.method == "GET" else "/"
                    return RedirectResponse(f"/sign-in?{urlencode({'back': back})}", 303, HEADERS)
                self._guard.check_token(request.headers)
            limits = self._desk.params.service
            if is_call and request.method not in ("GET", "HEAD"):
                answer = partial(answer, body=await receive_json(request, limits))
            elif request.method == "POST":
                form = await receive(request, limits.max_bytes, limits)
                visit.given = ImmutableMultiDict(parse_qsl(form.decode(errors="replace"), keep_blank_values=True))
            response = await run_in_threadpool(answer, visit)
        except Exception as error:
            refusal = self._as_refusal(error)
            response = refusal.response() if is_call else _refusal_page(visit, refusal)
        response.headers.update(HEADERS)
        return response

    async def answer_unknown(self, request: Request, error: Exception) -> Response:
        def refuse(*_: object, **__: object) -> Response:
            raise Refusal(getattr(error, "status_code", 404), f"The desk has no {request.method} at this address.")

        return await self.answer(refuse, False, request)

    def show_sign_in(self, visit: Visit, problem: str = "", status: int = 200) -> Response:
        return HTMLResponse(visit.fill("sign_in.html", needs_token=bool(self._guard.token), problem=problem), status)

    def sign_in(self, visit: Visit) -> Response:
        name = " ".join(visit.text("name").split())
        if self._guard.token and not hmac.compare_digest(visit.text("token").encode(), self._guard.token.encode()):
            return self.show_sign_in(visit, "That is not the desk's token. Ask whoever started the desk.", 401)
        if not 0 < len(name) <= log.LONGEST["owner"]:
            return self.show_sign_in(visit, "Give the name that the log should show for you.", 422)
        response = visit.back()
        is_secure = visit.request.url.scheme == "https"
        response.set_cookie(self._cookie, self._signer.dumps(name), SESSION_SECONDS, secure=is_secure, httponly=True)
        return response

    def sign_out(self, visit: Visit) -> Response:
        response = RedirectResponse("/sign-in", 303)
        response.delete_cookie(self._cookie)
        now.end_visit(visit, response)
        return response

    def _name(self, request: Request) -> str | None:
        with suppress(BadData):
            return self._signer.loads(request.cookies.get(self._cookie, ""), SESSION_SECONDS)
        return None

    def _check_caller(self, request: Request) -> None:
        try:
            self._guard.check_caller(request.headers, address=request.scope["server"][0])
        except Refusal:
            remedy = "" if self._guard.token else " Without HEARSAY_TOKEN it answers only as localhost."
            raise Refusal(403, f"Other sites' pages cannot use the desk.{remedy}") from None

    def _as_refusal(self, error: Exception) -> Refusal:
        if isinstance(error, Refusal):
            return error
        for kind, status in ((NoSuchStory, 404), (InputError, 422), (CannotWrite, 507), (HearsayError, 500)):
            if isinstance(error, kind):
                return Refusal(status, str(error))
        # An error's message may quote a post, so only its kind and its place are told.
        self._say(f"{type(error).__name__} at\n{''.join(traceback.format_tb(error.__traceback__))}")
        return Refusal(500, "The desk failed on this request. Its terminal says where.")


def _asset(content: bytes, kind: str, _: Visit) -> Response:
    return Response(content, media_type=kind)


def _refusal_page(visit: Visit, refusal: Refusal) -> Response:
    """What was typed is shown again, so that it is not lost."""
    typed = [text for name in ("note", "claim", "text") if (text := visit.text(name))]
    return HTMLResponse(visit.fill("refusal.html", problem=str(refusal), typed=typed), refusal.status)
