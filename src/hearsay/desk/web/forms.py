"""What the pages' forms do. Each is one transaction, and goes back to the page that sent it."""

from starlette.responses import RedirectResponse, Response

from hearsay.desk.store import log
from hearsay.desk.web.visit import Visit, address_of


def decide(visit: Visit) -> Response:
    """Only what the person changed is set, so a form that was open for an hour undoes nobody's work."""
    changes = {name: visit.text(name) for name in ("status", "note") if visit.text(name)}
    changes |= {name: visit.text(name) for name in ("owner", "claim") if visit.text(name) != visit.text(f"was_{name}")}
    with visit.desk.store.writing() as db:
        story = visit.story(db)
        if changes.get("status") == "checking" and not db.value("SELECT owner FROM stories WHERE number = ?", story):
            changes.setdefault("owner", visit.who)
        overtaken = log.set_fields(db, story, visit.who, changes, visit.number("seen"))
    if not overtaken:
        return visit.back()
    address = address_of("story", visit.text("event"), visit.text("id"))
    with visit.desk.store.reading() as db:
        return visit.page("overtaken.html", db, overtaken=overtaken, changes=changes, address=address)


def merge(visit: Visit) -> Response:
    with visit.desk.store.writing() as db:
        log.merge(db, visit.story(db, "other"), visit.story(db), visit.who)
    return visit.back()


def split(visit: Visit) -> Response:
    with visit.desk.store.writing() as db:
        new = log.split(db, visit.story(db), set(visit.given.getlist("thread")), visit.who)
        event, story = db.run("SELECT event, id FROM stories WHERE number = ?", new).fetchall()[0]
    return RedirectResponse(address_of("story", event, story), 303)


def reject(visit: Visit) -> Response:
    with visit.desk.store.writing() as db:
        log.reject(db, visit.story(db), visit.given.get("check", ""), visit.text("publisher"), visit.who)
    return visit.back()


def add_statement(visit: Visit) -> Response:
    with visit.desk.store.writing() as db:
        story = visit.story(db) if visit.text("id") else None
        log.add_statement(db, visit.who, visit.text("text"), visit.text("publisher"), visit.text("url"), story)
    return visit.back()


def watch(visit: Visit) -> Response:
    with visit.desk.store.writing() as db:
        log.watch(db, visit.text("q"), visit.who)
    return visit.back()


def assess(visit: Visit) -> Response:
    with visit.desk.store.writing() as db:
        log.assess(db, visit.text("text"), visit.who)
    return visit.back()


def undo(visit: Visit) -> Response:
    with visit.desk.store.writing() as db:
        log.undo(db, visit.number("entry"), visit.who)
    return visit.back()
