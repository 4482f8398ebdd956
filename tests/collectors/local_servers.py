"""Servers on loopback that follow each protocol, and that refuse, stall or hang up when told to."""

import json
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

POST, REPOST = "app.bsky.feed.post", "app.bsky.feed.repost"
OLD, NEW = "/subscribe", "/xrpc/network.bsky.jetstream.subscribeEvents"
START = 1_788_256_800  # 2026-09-01T10:00:00Z


def iso(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


class Web:
    """`faults` are used up one a request: "stall", "hang up", or a status with headers."""

    def __init__(self):
        self.faults, self.requests, self.closing, web = [], [], threading.Event(), self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                address = urlsplit(self.path)
                path, query = unquote(address.path), parse_qs(address.query)
                web.requests.append({"time": time.time(), "path": path, "query": query, "headers": self.headers})
                fault = web.faults.pop(0) if web.faults else None
                if fault == "stall":
                    web.closing.wait(60)
                    return
                status, headers, body = (
                    (*fault, b"") if isinstance(fault, tuple) else web.answer(path, query, self.headers)
                )
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                with suppress(OSError):
                    self.send_response(status)
                    for name, value in {"Content-Length": len(body), **headers}.items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    self.wfile.write(body[: len(body) // 2] if fault == "hang up" else body)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server.server_port}"
        self.address = f"http://{self.host}"
        threading.Thread(target=self.server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()


class Feed(Web):
    content, charset = "", "utf-8"

    def show(self, *items):
        self.content = f'<rss version="2.0"><channel><title>Varrow</title>{"".join(items)}</channel></rss>'

    def answer(self, path, query, headers):
        tag = f'"{hash(self.content)}"'
        if headers["If-None-Match"] == tag:
            return 304, {}, b""
        return (
            200,
            {"ETag": tag, "Content-Type": f"text/xml; charset={self.charset}"},
            self.content.encode(self.charset),
        )


class Profiles(Web):
    def __init__(self):
        self.handles = {}
        super().__init__()

    def answer(self, path, query, headers):
        if path != "/xrpc/app.bsky.actor.getProfiles" or len(query["actors"]) > 25:
            return 400, {}, {"error": "InvalidRequest"}
        handles = {did: self.handles.get(did, f"{did.removeprefix('did:plc:')}.example") for did in query["actors"]}
        return 200, {}, {"profiles": [{"did": did, "handle": handle} for did, handle in handles.items()]}


class Mastodon(Web):
    def __init__(self, domain="varrow.example", first_second=START):
        self.domain, self.second, self.statuses = domain, first_second, {}
        self.token, self.before_4_3, self.limits = None, False, []
        super().__init__()

    def post(self, name, text, home=None, parent=None, **more):
        """The status is known everywhere by `name`, and here by the id that is returned."""
        self.second += 1
        key, home = str(self.second * 1000 << 16), home or self.domain
        self.statuses[key] = {
            "id": key,
            "uri": f"https://{home}/statuses/{name}",
            "created_at": iso(self.second),
            "edited_at": None,
            "in_reply_to_id": parent,
            "visibility": "public",
            "language": "en",
            "content": f"<p>{text}</p>",
            "account": {
                "id": str(self.server.server_port),
                "acct": "ann" if home == self.domain else f"ann@{home}",
                "url": f"https://{home}/@ann",
            },
            **more,
        }
        return key

    def answer(self, path, query, headers):
        if self.token and headers["Authorization"] != f"Bearer {self.token}":
            return 401, {}, {"error": "The access token is invalid"}
        now = dict(self.statuses)
        parents = [status["in_reply_to_id"] for status in now.values()]
        now = {key: status | {"replies_count": parents.count(key)} for key, status in now.items()}
        match path.removeprefix("/api/v1/").split("/"):
            case ["timelines", *which]:
                tag = f"#{which[1]}" if which[0] == "tag" else ""
                after, limit = int(query.get("min_id", [0])[0]), min(40, int(query.get("limit", [20])[0]))
                shown = [now[key] for key in sorted(now) if int(key) > after and tag in now[key]["content"]]
                shown = [status for status in shown if status["visibility"] == "public"]
                body = (shown[:limit] if "min_id" in query else shown[-limit:])[::-1]
            case ["statuses"] if not self.before_4_3 and len(query["id[]"]) <= 20:
                body = [now[key] for key in query["id[]"] if key in now]
            case ["statuses", key] if key in now:
                body = now[key]
            case ["statuses", key, "context"] if key in now:
                below = [key]
                for parent in below:
                    below += [other for other in now if now[other]["in_reply_to_id"] == parent]
                body = {"ancestors": [], "descendants": [now[other] for other in below[1:]]}
            case _:
                return 404, {}, {"error": "Record not found"}
        return 200, self.limits.pop(0) if self.limits else {}, body


class Jetstream:
    """`faults` are used up one a connection: "stall", a number of events to hang up after, or a status with headers.

    A client with no cursor is sent what comes after `live_from` events, so a test need not wait for it to connect.
    """

    def __init__(self, path=NEW):
        self.events, self.faults, self.requests, self.live_from, self.oldest = [], [], [], 0, 0
        self.path, self.second, self.closing = path, START, threading.Event()
        self.server = serve(
            self._send,
            "127.0.0.1",
            0,
            process_request=self._admit,
            select_subprotocol=lambda _, offered: "xrpc.v1.json" if "xrpc.v1.json" in offered else None,
            close_timeout=0.1,
        )
        self.address = f"ws://127.0.0.1:{self.server.socket.getsockname()[1]}{path}"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def add(self, kind, who, body, later=1):
        self.second += later
        self.events.append((round(self.second * 1e6), kind, f"did:plc:{who}", body))

    def commit(self, operation, who, key, collection=POST, later=1, **record):
        body = {"rev": "3k", "operation": operation, "collection": collection, "rkey": key}
        if record:
            body |= {"cid": "bafy", "record": {"$type": collection, "createdAt": iso(self.second), **record}}
        self.add("commit", who, body, later)
        return f"at://did:plc:{who}/{collection}/{key}"

    def post(self, who, key, text, parent=None, **record):
        reply = {"reply": {"root": {"uri": parent}, "parent": {"uri": parent}}} if parent else {}
        return self.commit("create", who, key, text=text, **{"langs": ["en"], **reply, **record})

    def close(self):
        self.closing.set()
        self.server.shutdown()

    def _admit(self, connection, request):
        address = urlsplit(request.path)
        connection.query = parse_qs(address.query)
        self.requests.append({"time": time.time(), "query": connection.query})
        connection.fault = fault = self.faults.pop(0) if self.faults else None
        if address.path != self.path or isinstance(fault, tuple):
            status, headers = fault or (404, {})
            response = connection.respond(status, "")
            response.headers.update(headers)
            return response
        return None

    def _send(self, connection):
        wanted = connection.query["collections" if self.path == NEW else "wantedCollections"]
        cursor = int(connection.query.get("cursor", [0])[0])
        place, sent = self.oldest if cursor else self.live_from, 0
        with suppress(ConnectionClosed):
            if self.path == NEW and cursor and self.oldest:
                connection.send(
                    '{"$type":"message","payload":{"$type":"network.bsky.jetstream.subscribeEvents#info","name":"OutdatedCursor"}}'
                )
            while not self.closing.is_set() and sent != connection.fault:
                if place == len(self.events) or connection.fault == "stall":
                    with suppress(TimeoutError):
                        connection.recv(0.02)
                    continue
                moment, kind, did, body = self.events[place]
                place += 1
                if moment >= cursor and (kind != "commit" or body["collection"] in wanted):
                    connection.send(json.dumps(self._frame(place, moment, kind, did, body)))
                    sent += 1

    def _frame(self, number, moment, kind, did, body):
        if self.path == OLD:
            return {"did": did, "time_us": moment, "kind": kind, kind: body}
        event = {"$type": f"{NEW.removeprefix('/xrpc/')}#{kind}", "seq": number, "did": did, "time": iso(moment / 1e6)}
        return {"$type": "message", "payload": event | (body if kind == "commit" else {kind: body})}
