import gzip
import json

import pytest
import xlsxwriter

from hearsay.errors import InputError
from hearsay.evidence.entries import Entry
from hearsay.evidence.ratings import holds
from hearsay.evidence.reading import read_file, read_rows
from hearsay.sources import ReadOptions

CLAIM = "The Highfell dam has burst"
CHECK = {"claim": CLAIM, "rating": "False", "publisher": "Northmarch Fact Check", "url": "https://check.example/1"}
REVIEW = {
    "@context": "https://schema.org",
    "@type": "ClaimReview",
    "claimReviewed": CLAIM,
    "url": CHECK["url"],
    "datePublished": "2026-03-02T07:00:00+01:00",
    "author": [{"@type": "Person", "name": "A. Writer"}, {"@type": "Organization", "name": CHECK["publisher"]}],
    "itemReviewed": {"@type": "Claim", "author": {"name": "Viral posts"}, "datePublished": "2026-03-01"},
    "reviewRating": {"@type": "Rating", "ratingValue": 1, "bestRating": 5, "alternateName": "False"},
}
API_CLAIM = {
    "text": CLAIM,
    "claimant": "Viral posts",
    "claimReview": [
        {
            "publisher": {"name": CHECK["publisher"], "site": "check.example"},
            "url": CHECK["url"],
            "reviewDate": "2026-03-02T06:00:00Z",
            "textualRating": "False",
        }
    ],
}
TIME = "2026-03-02T06:00:00Z"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        content = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        (tmp_path / "evidence").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(tmp_path / "evidence", ReadOptions(**options))

    return read


def rss(title, *items):
    listed = "".join(f"<item>{item}</item>" for item in items)
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>{title}</title>{listed}</channel></rss>'


@pytest.mark.parametrize(
    "content",
    [
        f"claim,rating,publisher,url,time\n{','.join(CHECK.values())},{TIME}\n",
        "\ufeffOur checks\r\n\r\nClaim;Verdict;Source;Link;Date\r\n"
        f"{';'.join(CHECK.values())};2 March 2026 06:00\r\n;;;;\r\n",
        gzip.compress(json.dumps(CHECK | {"time": TIME}).encode() + b"\n"),
        f"Exported today\n{json.dumps(CHECK | {'time': TIME})}\n",
        [CHECK | {"time": TIME}],
        REVIEW,
        {"@graph": [{"@type": "NewsArticle", "text": "An article"}, REVIEW]},
        {"@type": "DataFeed", "dataFeedElement": [{"@type": "DataFeedItem", "item": [REVIEW]}, {"item": None}]},
        {"claims": [API_CLAIM], "nextPageToken": "x"},
        f'<!doctype html><script type="application/ld+json">{json.dumps(REVIEW)}</script>',
    ],
)
def test_every_format_gives_the_same_fact_check(read, content):
    assert read(content).entries == [Entry(**CHECK, time=TIME)]


def test_a_workbook_keeps_ids_and_ratings_that_excel_has_typed(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "checks.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "claim", "rating"])
        sheet.write_row(1, 0, [17, CLAIM, False])
    [entry] = read_file(tmp_path / "checks.xlsx").entries
    assert (entry.id, holds(entry.rating)) == ("17", False)


def test_unusable_rows_are_counted_and_named_and_a_bad_time_loses_no_row(read):
    entries, tally, _ = read(f"claim,rating,time\n{CLAIM},False,soon\n,True,\nCLAIM,False,\n{CLAIM},False,soon\n")
    assert entries == [Entry(claim=CLAIM, rating="False")]
    assert [tally[name] for name in ("read", "kept", "duplicates", "rejected")] == [4, 1, 1, 2]
    assert {problem["line"] for problem in tally["problems"]} == {2, 3, 4, 5}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,score\na,1\n", "its columns are 'name', 'score'"),
        ("claim,time\nA flood,03/04/2026\n", "--day-first"),
        ("claim\nCafé\n".encode("cp1252"), "--encoding"),
        ('{"claims": [{"text": "A fl', "the JSON is broken"),
        ("<html><body>News</body></html>", "not an RSS or Atom feed"),
        (rss("Police", "<title>The dam has not burst</title>")[:-45], "cut off"),
        ("claim,rating\n,False\n", "no usable row"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_rows_cannot_speak_for_the_desk_or_link_to_a_script():
    row = {"claim": CLAIM, "by_desk": True, "threads": ["1"], "url": "javascript:alert(1)"}
    assert read_rows([row]).entries == [Entry(claim=CLAIM)]


def test_a_feeds_items_are_statements_in_plain_text(read):
    item = (
        "<title>The dam has not burst</title><link>https://police.example/1</link>"
        "<pubDate>Mon, 02 Mar 2026 01:00:00 EST</pubDate><description>"
        "&lt;p&gt;It is &lt;b&gt;intact&lt;/b&gt;.&lt;/p&gt;&lt;script&gt;x&lt;/script&gt;</description>"
    )
    atom = (
        '<feed xmlns="http://www.w3.org/2005/Atom"><title>Police</title><entry><title>The dam has not burst</title>'
        f'<link href="https://police.example/1"/><updated>{TIME}</updated>'
        "<content>It is intact.</content></entry></feed>"
    )
    url, text = "https://police.example/1", "The dam has not burst\nIt is intact."
    for feed in (rss("Police", item), atom):
        assert read(feed).entries == [Entry(id=url, text=text, publisher="Police", url=url, time=TIME)]


def test_a_fact_checkers_headline_is_not_its_own_word(read):
    titles = [CLAIM, f"FALSE: {CLAIM}", "No, the dam has not burst"]
    entries = read(rss("Northmarch Fact Check", *(f"<title>{title}</title>" for title in titles))).entries
    assert [(e.claim, e.rating, e.text) for e in entries] == [
        (CLAIM, None, None),
        (CLAIM, "FALSE", None),
        (None, None, titles[2]),
    ]


def test_an_export_of_posts_gives_its_authors_own_words(read):
    rows = f"id_str,created_at,full_text,screen_name\n1,{TIME},No arrest has been made,police\n"
    rows += f"2,{TIME},RT @a: Arrest made,police\n"
    assert read(rows).entries == [Entry(id="1", text="No arrest has been made", publisher="police", time=TIME)]


def test_real_results_of_the_api_are_read_and_their_garbled_rows_named(real_data):
    health, recent = (read_file(real_data / "fact-check-api" / name) for name in ("health.json", "recent.json"))
    assert (health.tally["kept"], health.tally["rejected"], recent.tally["kept"], recent.tally["rejected"]) == (
        49,
        1,
        5,
        1,
    )
    assert [holds(entry.rating) for entry in recent.entries] == [None, None, False, None, False]


@pytest.mark.parametrize(
    ("finding", "ratings"),
    [
        (False, ["Pants on Fire!", "FALSO", "Faux", "Yanlış", "YANLIŞ", "错误", "❌ Fake", "AI-generated", "Not true"]),
        (False, ["User's claim is false.", "This is false", "False. No such policy exists.", "Rating: Mostly False"]),
        (True, ["Mostly True", "Verdadero", "Correct Attribution", "Doğru", "صحيح", "This is true."]),
        (
            None,
            ["Missing context", "Half True", "Partly false", "Misleading. It is false that", "True, but", "Not false"],
        ),
        (None, ["True. But the photo is old", "False?", 'There have been <a href="', "3 of 5", "", None]),
    ],
)
def test_only_a_clear_rating_is_mapped(finding, ratings):
    assert {rating: holds(rating) for rating in ratings} == dict.fromkeys(ratings, finding)
