"""What posts are found to name. Coordinates are from any atlas."""

import polars as pl
import pytest

import hearsay
from hearsay.errors import InputError
from hearsay.places import arrays
from hearsay.places.finding import load_finder
from hearsay.places.gazetteer import KEY_BYTES, Gazetteer
from hearsay.places.listing import EventPlaces, add_places
from hearsay.places.own import read_gazetteer

ILLINOIS = ["Storm damage in Decatur, Illinois", "Power is out in Peoria", "Shelters open across Illinois tonight"]
NEW_ENGLAND = ["Storm damage in Holyoke", "Power is out in Chicopee", "Shelters open across Massachusetts tonight"]


def places(text, others=(), gazetteer=None):
    event = EventPlaces(load_finder(gazetteer and str(gazetteer)))
    return event.of_post(event.hear([*others, text])[-1])


def named(text, others=()):
    return [(place["text"], place["name"], place["country"]) for place in places(text, others)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Water is rising in #PortoAlegre", [("PortoAlegre", "Porto Alegre", "BR")]),
        ("#PrayForNairobi", [("Nairobi", "Nairobi", "KE")]),
        ("so sad #prayfornairobi", [("nairobi", "Nairobi", "KE")]),
        ("Kenya's roads are shut", [("Kenya", "Kenya", "KE")]),
        ("Forte scossa a Firenze, gente in strada", [("Firenze", "Florence", "IT")]),
        ("Die Feuerwehr meldet Hochwasser in Köln", [("Köln", "Köln", "DE")]),
        ("Пожар в Новосибирск сегодня", [("Новосибирск", "Novosibirsk", "RU")]),
        ("Стёкла выбиты в Челябинске", [("Челябинске", "Chelyabinsk", "RU")]),
        ("Вибухи у Львові", [("Львові", "Lviv", "UA")]),
        ("سيول قوية في الصين اليوم", [("الصين", "China", "CN")]),
        ("أمطار غزيرة بالكويت", [("بالكويت", "Kuwait", "KW")]),
        ("Plane crashes in French Alps", [("French Alps", "Alps", None)]),
        ("EXPLOSION EN LA REFINERIA", []),
        ("Flooding in Ft. Lauderdale", [("Ft. Lauderdale", "Fort Lauderdale", "US")]),
        (
            "Aid came from Canada, Spain and Peru",
            [("Canada", "Canada", "CA"), ("Spain", "Spain", "ES"), ("Peru", "Peru", "PE")],
        ),
        ("The lights are out in North Bank", []),
        ("The river has burst near Port Ossary", [("Port Ossary", None, None)]),
        ("Two dead in Varrowmere, police say", [("Varrowmere", None, None)]),
        ("Nice work by the mobile crews. OK, reading on", []),
        ("Ask @Nairobi or see https://example.org/Kenya", []),
        ("Hurricane Florence is coming #HurricaneFlorence", []),
        ("", []),
    ],
)
def test_names_are_found_as_written(text, expected):
    assert named(text) == expected


@pytest.mark.parametrize(
    ("text", "street"),
    [
        ("Mill Lane is under water", "Mill Lane"),
        ("Avoid London Road tonight", "London Road"),
        ("Crash on Boston street, stay away", "Boston street"),
        ("They closed Highway 63 at noon", "Highway 63"),
        ("Smoke over St Mary's Hospital", "St Mary's Hospital"),
        ("Crollo di un muro in Via Roma", "Via Roma"),
    ],
)
def test_a_street_is_listed_and_never_put_in_the_town_that_it_is_named_after(text, street):
    assert places(text) == [{"text": street, "name": None, "country": None, "lat": None, "lon": None}]


def test_the_other_posts_settle_which_springfield():
    text = "A roof has collapsed in Springfield"
    assert places(text, ILLINOIS)[0]["lat"] == pytest.approx(39.8, abs=0.1)
    assert places(text, NEW_ENGLAND)[0]["lat"] == pytest.approx(42.1, abs=0.1)
    assert named(text) == [("Springfield", None, None)]


def test_a_post_that_names_the_state_overrules_its_event():
    town, state = places("A roof has collapsed in Springfield, MO", ILLINOIS)
    assert (town["region"], state["name"]) == ("Missouri", "Missouri")


def test_a_short_name_that_an_event_keeps_using_is_its_own_town():
    others = [f"Train {n} stopped {where}" for n in range(30) for where in ("near Santiago", "in Spain", "in Galicia")]
    assert named("Crash near Santiago", others) == [("Santiago", "Santiago de Compostela", "ES")]


def test_a_small_town_far_from_the_event_gets_no_pin():
    others = [f"{text} {n}" for n in range(40) for text in ILLINOIS]
    assert named("A school is damaged in Briarwood", others) == [("Briarwood", None, None)]


def test_a_state_is_not_its_capital():
    assert (
        places("Tornado in Oklahoma", ["Damage in Moore", "Hail in Edmond", "Sirens in Norman"])[0]["kind"] == "region"
    )


@pytest.mark.parametrize(
    ("text", "others"),
    [
        (
            "Flags are lowered in Washington",
            ["Crowds in Boston", "Sirens in Watertown, MA", "Roads shut in Providence"],
        ),
        ("Crepe in Duomo", ["Scossa a Modena", "Paura a Mantova", "Crolli in Lombardia, Italia"]),
    ],
)
def test_a_small_place_nearby_does_not_take_a_name_that_means_something_else(text, others):
    assert not {place.get("kind") for place in places(text, others)} & {"town", "county"}


def test_a_streets_short_name_is_not_a_town():
    others = ["Police close Boylston Street", "Crowds in Boston", "Sirens in Watertown, MA"]
    assert not any(place["lat"] for place in places("Runners are held in Boylston", others))
    assert places("Runners are held in Boylston", others[1:])[0]["region"] == "Massachusetts"


def test_a_town_does_not_take_an_old_name_that_another_town_bears():
    others = ["Crowds in Boston", "Sirens in Cambridge, MA", "Roads shut in Watertown, MA"] * 3
    assert "Cambridge" not in [place["name"] for place in places("A vigil is held in Newtown", others)]


def test_every_key_of_the_gazetteer_passes_its_sieve():
    gazetteer = Gazetteer()
    keys = [key.decode() for key in arrays.load("gazetteer")["key"][::400].tolist() if len(key) < KEY_BYTES]
    assert all(gazetteer.entries(key) and gazetteer.may_begin(key[:-1]) for key in keys)
    assert not gazetteer.may_begin("varrowmere")


def test_copies_and_reposts_of_a_slogan_count_once():
    copies = [f"RT @ana{n}: Thoughts #PrayForNairobi http://t.example/{n}" for n in range(20)]
    assert named("so sad #PrayForNairobi", copies) == [("Nairobi", "Nairobi", "KE")]


def test_a_slogan_says_nothing_of_one_post():
    assert places("so sad #PrayForNairobi", [f"Thought {n} #PrayForNairobi" for n in range(20)]) == []


def test_replies_add_only_what_is_near_and_events_are_apart():
    rows = [
        ("one", "a", "Roof down in Springfield", 39.75, -89.6),
        ("one", "a", "It is on Mill Lane. Love from Norway, and all of us in Nairobi", None, None),
        *(("one", f"i{n}", text, None, None) for n, text in enumerate(ILLINOIS)),
        ("two", "a", "Roof down in Springfield", None, None),
        *(("two", f"m{n}", text, None, None) for n, text in enumerate(NEW_ENGLAND)),
    ]
    threaded = pl.DataFrame(rows, ["event", "thread", "text", "lat", "lon"], orient="row")
    threads = [{"event": event, "id": "a"} for event in ("one", "two")]
    stories = [{"event": "one", "threads": ["a", "i0", "i2"]}]
    add_places(stories, threads, threaded, load_finder(None))
    town, given, street = threads[0]["places"]
    assert (town["region"], street["text"], threads[1]["places"][0]["region"]) == (
        "Illinois",
        "Mill Lane",
        "Massachusetts",
    )
    assert (given["text"], given["lat"], given["lon"], given["country"]) == ("", 39.75, -89.6, "US")
    assert [place["text"] for place in stories[0]["places"]] == ["Illinois", "Springfield", "Mill Lane", "Decatur", ""]


def test_a_stray_post_gives_a_large_story_no_distant_place():
    texts = ["Flooding in Nairobi"] * 12 + ["Flooding in Lisbon", "Flooding on Mill Lane"]
    threaded = pl.DataFrame({"event": "e", "thread": range(len(texts)), "text": texts, "lat": None, "lon": None})
    story = {"event": "e", "threads": list(range(len(texts)))}
    add_places([story], [], threaded, load_finder(None))
    assert [place["text"] for place in story["places"]] == ["Nairobi", "Mill Lane"]


def test_verify_uses_the_folders_gazetteer(tmp_path):
    (tmp_path / "ours.csv").write_text("name,lat,lon\nMill Lane,51.5,-0.1\nParis,51.6,-0.2\n")
    (tmp_path / "params.yaml").write_text("places: {gazetteer: ours.csv}")
    post = {"id": "1", "time": "2026-03-02T06:00:00Z", "text": "they say mill ln and Paris are flooded"}
    result = hearsay.verify([post], folder=tmp_path)
    assert result["stories"][0]["places"] == result["threads"][0]["places"]
    assert [
        [place[field] for field in ("text", "name", "country", "lat", "lon")]
        for place in result["threads"][0]["places"]
    ] == [
        ["mill ln", "Mill Lane", "GB", 51.5, -0.1],
        ["Paris", "Paris", "GB", 51.6, -0.2],
    ]


@pytest.mark.parametrize(
    "content",
    [
        "Name;Longitude;Latitude\r\nCafé Ullen;-0,1;51,5\r\n".encode("utf-8-sig"),
        "name\tlat\tlng\n Café Ullen \t51.5° N\t0.1 W\n\n".encode("utf-16"),
    ],
)
def test_a_gazetteer_is_read_as_people_save_it(tmp_path, content):
    (path := tmp_path / "ours.csv").write_bytes(content)
    assert read_gazetteer(path) == [("Café Ullen", 51.5, -0.1)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,lat,lon\nA,1,2\nB,151.2,-33.9\n", "line 3: lat .151.2."),
        ("name,lat,lon\nA,,2\n", "line 2: lat"),
        ("name,x,y\nA,1,2\n", "needs name, lat and lon"),
        ("name,lat,lon\n", "no rows"),
    ],
)
def test_a_bad_gazetteer_is_refused_with_its_cause(tmp_path, content, cause):
    (path := tmp_path / "ours.csv").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_gazetteer(path)
