"""The desk in headless Chromium."""

import re
import shutil
import socket
import threading
from zoneinfo import ZoneInfo

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

PATIENCE = 90_000  # milliseconds


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        expect.set_options(timeout=PATIENCE)
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def visit(browser, shift):
    """Opens Now. A request to another address, or an error in the page, fails the test."""
    pages, trouble = [], []
    with socket.create_server(("127.0.0.1", 0)) as listening:
        site = f"http://127.0.0.1:{listening.getsockname()[1]}/"
        server = uvicorn.Server(uvicorn.Config(shift.app, log_config=None, ws="none"))
        thread = threading.Thread(target=server.run, args=[[listening]])
        thread.start()

        def open_now(**options):
            pages.append(page := browser.new_page(**options))
            page.on("request", lambda request: request.url.startswith(site) or trouble.append(request.url))
            page.on("pageerror", lambda error: trouble.append(error))
            page.on("console", lambda message: trouble.append(message.text))
            page.set_default_timeout(PATIENCE)
            page.goto(site, wait_until="commit")
            # A first visit in another zone loads twice. No key is heard, and nothing has its size, until the last ends.
            page.locator("html[data-zone=UTC]" if options["timezone_id"] == "UTC" else "[data-zone^=Asia]").wait_for()
            page.wait_for_load_state()
            return page

        yield open_now
        for page in pages:
            page.close()
        server.should_exit = True
        thread.join()
    assert not trouble


def press_to_leave(page, *keys):
    """Returns when the next page has its style sheets and its script, which come after its text."""
    with page.expect_navigation(wait_until="load"):
        for key in keys:
            page.keyboard.press(key)


def test_now_updates_itself_without_moving_what_is_on_the_screen(shift, visit):
    shift.tell(**{name: f"{name} news of the day" for name in ("One", "Two", "Three", "Four", "Five", "Six")})
    page = visit(timezone_id="UTC")
    cards = page.locator("#new .row")
    places = "cards => cards.map(card => [card.dataset.key, card.getBoundingClientRect().top])"
    before = cards.evaluate_all(places)

    shift.form("/watch", q="dam")
    reposts = [shift.post(f"r{number}", None, repost_of="a" if number else "Six") for number in range(6)]
    shift.send(shift.post("a", "Dam has burst"), *reposts)
    expect(page.locator("#alerts")).to_contain_text("Dam has burst")
    expect(cards.filter(has_text="Six")).to_contain_text("2 posts")
    assert (len(before), cards.evaluate_all(places)) == (6, before)
    page.get_by_role("button", name="Show 1 new").click()
    expect(cards.first).to_contain_text("Dam has burst")


def test_a_story_is_decided_by_keyboard_on_a_dark_phone_in_the_readers_zone(shift, visit):
    shift.send(shift.post("a", "Dam has burst " + "w" * 200), shift.post("b", "That is fake", parent_id="a"))
    page = visit(viewport={"width": 360, "height": 700}, color_scheme="dark", timezone_id="Asia/Kathmandu")
    expect(page.locator("#new")).to_contain_text(f"{shift.start.astimezone(ZoneInfo('Asia/Kathmandu')):%H:%M}")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "dark"

    press_to_leave(page, "j", "Enter")
    expect(page.locator("#disputes")).to_contain_text("Answering Dam has burst")
    page.get_by_label("Note").fill("Nobody answers")
    press_to_leave(page, "Tab", "Tab", "Tab", "Enter")
    expect(page.locator("#log")).to_contain_text("set the status to Checking")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert (shift.stories()["a"]["note"], bool(shift.stories()["a"]["owner"])) == ("Nobody answers", True)

    page.get_by_role("link", name="Report").focus()
    press_to_leave(page, "Enter")
    expect(page.locator(".report")).to_contain_text("Nobody answers")
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) == 1
