"""The report in headless Chromium, as its reader meets it."""

import re
import shutil
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright

from hearsay import report
from hearsay.places.finding import load_finder
from hearsay.places.listing import add_places
from hearsay.report import packing
from hearsay.report import page as report_page

START = datetime(2026, 3, 2, 6, tzinfo=UTC)
MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><b>bold</b> {{ 7 * 7 }} &amp;"
ARABIC = "@demo_a_long_latin_name هذا غير صحيح"
STORIES = "#stories .story:visible"


def posts_of(*rows):
    return pl.DataFrame(
        [{"id": str(place), "time": START + timedelta(seconds=place), **row} for place, row in enumerate(rows)],
        infer_schema_length=None,
    )


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        expect.set_options(timeout=60_000)
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture(scope="module")
def sample_report(sample_analysis, tmp_path_factory):
    return report.write(sample_analysis, tmp_path_factory.mktemp("sample"))[0]


@pytest.fixture
def visit(browser):
    """Opens a report offline. Any request for something else, or any error in the page, fails the test."""
    pages, trouble = [], []

    def open_report(path, fragment="", **options):
        page = browser.new_page(offline=True, **options)
        page.set_default_timeout(60_000)
        pages.append(page)
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.goto(path.as_uri() + fragment)
        if options.get("java_script_enabled", True):
            page.wait_for_selector("html.live")
        return page

    yield open_report
    for page in pages:
        page.close()
    assert trouble == []


def test_the_first_story_says_what_it_is_and_who_disputes_it(visit, sample_report, sample_analysis):
    page, story = visit(sample_report), sample_analysis.result["stories"][0]
    first = page.locator(STORIES).first
    denial = next(post for post in story["evidence"] if post["stance"] == "deny")
    for words in (story["headline"], f"Reach {story['reach']} posts", "Likely false"):
        expect(first).to_contain_text(words)
    expect(first).to_contain_text(re.compile(rf"First seen \d+ \w+ 2026, {story['first_seen'][11:16]}"))
    expect(first.locator(".case .post").first).to_contain_text(denial["text"])
    expect(first.locator(".case a").first).to_have_attribute("href", denial["url"])
    expect(page.locator("#top")).to_contain_text("Synthetic")


def test_search_and_filters_narrow_stories_episodes_and_threads(visit, sample_report):
    page = visit(sample_report)
    page.get_by_label("Verdict").select_option("likely_false")
    expect(page.locator(STORIES)).to_have_count(8)  # two in each event
    page.get_by_label("Event").select_option(label="kelmarra-quake")
    expect(page.locator(STORIES)).to_have_count(2)
    expect(page.locator(".chart:visible")).to_have_count(1)
    page.get_by_role("searchbox").fill("ZOO escaped")
    expect(page.locator(STORIES)).to_have_count(1)
    expect(page.locator(".thread:visible").first.locator("mark")).to_have_count(2)
    page.get_by_role("searchbox").fill("giraffes")
    expect(page.locator("#stories")).to_contain_text("No stories match")
    expect(page.locator(".episode:visible")).to_have_count(0)


FLAGS = [
    {"text": "Shots heard", "veracity": "false"},
    {"text": "No, a false flag", "parent_id": "0", "stance": "deny"},
    {"text": "Hostages at the window", "story": "window", "veracity": "unverified"},
    {"text": "They hold a flag to the window", "story": "window"},
    {"text": "A black FLÁG is flying"},
]


def test_search_puts_headlines_first_keeps_replies_apart_and_shows_what_matched(visit, analyse, tmp_path):
    page = visit(report.write(analyse(posts_of(*FLAGS)), tmp_path)[0])
    page.get_by_role("searchbox").fill("flag")
    expect(page.locator(f"{STORIES} h3")).to_have_text(["A black FLÁG is flying", "Hostages at the window"])
    expect(page.locator(f"{STORIES} mark")).to_have_text(["FLÁG", "flag"])
    expect(page.locator("#stories")).to_contain_text("Replies in 1 thread match too")
    expect(page.locator(".thread").last).to_contain_text("Shots heard A reply: No, a false flag")


def test_a_story_beyond_the_plain_ones_is_found_and_one_left_off_is_admitted(visit, analyse, tmp_path, monkeypatch):
    analysis = analyse(posts_of(*FLAGS))
    monkeypatch.setattr(report_page, "PLAIN_STORIES_BUDGET", 0)
    page = visit(report.write(analysis, tmp_path)[0], "#story=4")
    expect(page.locator(".story:focus h3")).to_have_text("A black FLÁG is flying")

    monkeypatch.setattr(packing, "MOST_BYTES", 0)
    page = visit(report.write(analysis, tmp_path)[0], "#story=4")
    expect(page.get_by_role("alert")).to_contain_text("not on this page")
    page.get_by_role("searchbox").fill("flag")
    expect(page.locator("#stories")).to_contain_text("3 stories did not fit on this page")


def test_a_copied_link_finds_its_story_after_a_rerun_and_in_an_open_page(visit, analyse, tmp_path):
    page = visit(
        report.write(analyse(posts_of(*FLAGS)), tmp_path)[0], permissions=["clipboard-read", "clipboard-write"]
    )
    page.locator(STORIES).nth(1).get_by_role("link", name="Copy link").click()
    expect(page.get_by_role("link", name="Copied")).to_be_visible()
    fragment = "#" + page.evaluate("navigator.clipboard.readText()").partition("#")[2]

    earlier = {"id": "early", "time": START - timedelta(hours=1), "text": "Hands on the glass", "story": "window"}
    page = visit(report.write(analyse(posts_of(*FLAGS, earlier)), tmp_path)[0], fragment)
    expect(page.locator(".story:focus h3")).to_have_text("Hands on the glass")
    page.evaluate("location.hash = 'story=0'")
    expect(page.locator(".story:focus h3")).to_have_text("Shots heard")


def test_back_returns_to_the_summary_line_and_closes_a_thread(visit, sample_report):
    page = visit(sample_report, viewport={"width": 360, "height": 700})
    page.locator(".episode > summary").last.click()
    line = page.locator(".episode[open] .summary a").first
    line.scroll_into_view_if_needed()
    top = line.bounding_box()["y"]
    line.dispatch_event("click")  # Playwright's own click scrolls again if it has to retry
    page.locator(".story:focus .button").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.go_back()
    expect(line).to_be_focused()
    assert line.bounding_box()["y"] == pytest.approx(top, abs=2)
    assert min(mark.bounding_box()["width"] for mark in page.locator(".plot a").all()) >= 24


def test_a_dispute_opens_at_its_place_in_the_thread(visit, analyse, tmp_path):
    chatter = [{"text": f"Awful {number}", "parent_id": "0", "stance": "comment"} for number in range(60)]
    posts = posts_of(FLAGS[0], *chatter, FLAGS[1])
    page = visit(report.write(analyse(posts, {"display.timezone": "Asia/Kolkata"}), tmp_path)[0])
    expect(page.locator(".case .post")).to_contain_text("2 Mar 2026, 11:31")
    page.get_by_role("link", name="In its thread").click()
    expect(page.locator(".tree .linked")).to_have_text("No, a false flag Denies 2 Mar 2026, 11:31")
    expect(page.locator(".tree .linked")).to_be_in_viewport()


def test_one_story_prints_alone(visit, sample_report, sample_analysis):
    page = visit(sample_report)
    page.evaluate("() => { window.print = () => {} }")
    page.get_by_role("button", name="Print").nth(2).click()
    page.emulate_media(media="print")
    expect(page.locator("main h3:visible")).to_have_text([sample_analysis.result["stories"][2]["headline"]])
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator(STORIES)).to_have_count(10)


def test_stories_can_be_ordered_by_reach(visit, sample_report, sample_analysis):
    page = visit(sample_report)
    widest = sorted(sample_analysis.result["stories"], key=lambda story: -story["reach"])[:10]
    page.get_by_label("Order by").select_option("reach")
    expect(page.locator(f"{STORIES} h3")).to_have_text([story["headline"] for story in widest])


def test_choosing_an_episode_on_the_chart_shows_why_it_was_flagged(visit, sample_report, sample_analysis):
    page = visit(sample_report)
    moment = next(moment for moment in sample_analysis.result["moments"] if moment["event"] == "varrowmere-flood")
    event = page.locator(".event", has=page.get_by_role("heading", name="varrowmere-flood"))
    event.locator(".plot .pin").first.click()
    opened = event.locator(".episode[open]")
    expect(opened.get_by_text(moment["reason"])).to_be_in_viewport()
    expect(opened).to_contain_text(moment["summary"][0]["text"])


def test_a_thread_opens_and_closes_by_keyboard(visit, sample_report, sample_analysis):
    page = visit(sample_report)
    button = page.locator(f"{STORIES} .button").first
    page.get_by_role("link", name="Stories").press("Enter")
    for _ in range(6):  # past the order, and two links for each of its two denials
        page.keyboard.press("Tab")
    expect(button).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text(sample_analysis.result["stories"][0]["headline"])
    page.keyboard.press("Escape")
    expect(button).to_be_focused()
    page.locator("#stories").get_by_role("button", name="Show more").press("Enter")
    expect(page.locator(STORIES).nth(10)).to_be_focused()


def test_a_tree_puts_each_reply_under_its_parent_with_its_stance_and_link(visit, analyse, tmp_path):
    posts = posts_of(
        {"text": "The bridge is down", "author": "demo_a", "url": "https://posts.example/demo_a/0"},
        {"text": "Awful", "parent_id": "0", "stance": "comment"},
        {"text": "I saw it", "parent_id": "0", "stance": "support"},
        {"text": ARABIC, "parent_id": "1", "stance": "deny"},
    )
    page = visit(report.write(analyse(posts), tmp_path)[0])
    page.get_by_role("link", name="Read the thread").click()
    tree = page.locator(".tree .post:visible")
    expect(tree.locator("[dir]")).to_have_text(["The bridge is down", "Awful", ARABIC, "I saw it"])
    expect(tree.locator(".stance")).to_have_text(["Comments", "Denies", "Supports"])
    assert [post.get_attribute("aria-level") for post in tree.all()] == ["1", "2", "3", "2"]
    expect(tree.locator("a")).to_have_attribute("href", "https://posts.example/demo_a/0")
    expect(tree.locator("a")).to_have_text("2 Mar 2026, 06:00")
    for place in (tree, page.locator(".case")):
        expect(place.get_by_text(ARABIC)).to_have_css("direction", "rtl")
    page.get_by_label("Only denials and questions").check()
    expect(tree).to_have_count(3)


def test_markup_in_any_field_stays_text(visit, analyse, tmp_path):
    everywhere = {"text": MARKUP, "author": MARKUP, "event": MARKUP, "url": "javascript:document.title='ran'"}
    posts = posts_of(everywhere, everywhere | {"parent_id": "0", "stance": "deny", "url": 'https://a.example/"><img>'})
    analysis = analyse(posts, {"moments.detector": "every"})
    analysis.result["input"]["problems"] = [{"file": "<img>.csv", "line": 2, "reason": MARKUP}]
    page = visit(report.write(analysis, tmp_path)[0])
    page.get_by_role("link", name="Read the thread").click()
    for part in (".story h3", ".case .post [dir]", ".summary [dir]", ".thread [dir]", ".tree [dir]", ".chart h3"):
        expect(page.locator(part).first).to_have_text(MARKUP)
    expect(page.locator("img, a[href^=javascript]")).to_have_count(0)
    assert page.title() == f"{MARKUP}: what to check first"


def test_nothing_is_wider_than_a_phone(visit, sample_report, analyse, tmp_path):
    unbroken = {"text": "w" * 300, "author": "a" * 90, "event": "e" * 90}
    deep = posts_of(unbroken, *({**unbroken, "parent_id": str(place), "stance": "deny"} for place in range(40)))
    for path in (sample_report, report.write(analyse(deep), tmp_path)[0]):
        page = visit(path, viewport={"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.locator(".story .button").first.click()
        expect(page.get_by_role("dialog")).to_be_visible()
        assert page.get_by_role("dialog").evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")


def test_print_keeps_the_findings_and_drops_the_controls(visit, sample_report):
    page = visit(sample_report)
    page.emulate_media(media="print")
    expect(page.locator(STORIES)).to_have_count(10)
    expect(page.locator("#accuracy")).to_be_visible()
    expect(page.locator("button:visible, input:visible")).to_have_count(0)


def test_stories_and_moments_read_without_scripts(visit, sample_report):
    page = visit(sample_report, java_script_enabled=False)
    expect(page.locator(".story h3").first).to_be_visible()
    page.locator(".episode summary").first.click()
    expect(page.locator(".episode .summary").first).to_be_visible()


def test_a_place_narrows_the_stories_and_back_undoes_it(visit, analyse, tmp_path):
    analysis = analyse(posts_of({"text": "Bridge down in Nairobi"}, {"text": "Water covers Mill Lane"}, {"text": "Hm"}))
    add_places(analysis.result["stories"], analysis.result["threads"], analysis.threaded, load_finder(None))
    page = visit(report.write(analysis, tmp_path)[0])
    page.locator("#places circle").click()
    expect(page.locator(f"{STORIES} h3")).to_have_text(["Bridge down in Nairobi"])
    page.go_back()
    expect(page.locator(STORIES)).to_have_count(3)
    page.get_by_label("Place", exact=True).select_option("Mill Lane")
    expect(page.locator(f"{STORIES} h3")).to_have_text(["Water covers Mill Lane"])
