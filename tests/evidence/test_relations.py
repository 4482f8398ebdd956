"""What the shipped models make of one piece of evidence beside one claim."""

import pytest

from hearsay.evidence.differences import differ
from hearsay.evidence.entries import Entry
from hearsay.evidence.matching import Claim

DAM = "Hearing the Highfell dam has burst, get out now"
SHARK = "A photo shows a shark swimming on a flooded motorway in Varrowmere."
NO_INJURY = "No one was injured in this morning's derailment at Corrin Junction."
CHARGING = "The Lantern Trust is charging flood victims for food and blankets."
UNSETTLED = {None, "related"}


def relation(checker, claim, /, **entry):
    own = checker.including([Entry(**entry)])
    [matches] = own.matcher.match([Claim(claim) if isinstance(claim, str) else claim], own.indexes())
    return matches[0].relation if matches else None


STATEMENTS = [
    (DAM, "The Highfell dam has NOT burst.", "refutes"),
    (DAM, "Rumours are circulating that the Highfell dam has burst. This is false.", "refutes"),
    (DAM, "Has the Highfell dam burst? No.", "refutes"),
    (
        DAM,
        "We have seen reports that the Highfell dam has burst. Engineers have inspected it and it is intact.",
        {"refutes", "related"},
    ),
    (DAM, "The Highfell dam is intact and holding.", "refutes"),
    (DAM, "We can confirm that the Highfell dam has burst.", "confirms"),
    (DAM, "The Highfell dam has burst. This is not a hoax.", "confirms"),
    (DAM, "The Highfell dam has burst, but no one has been hurt.", "confirms"),
    (DAM, "The Highfell dam has burst. Reports that the hospital is flooded are false.", "confirms"),
    (DAM, "The Highfell dam has burst, but reports of deaths are false.", {"confirms", "related"}),
    (DAM, "We are investigating reports that the Highfell dam has burst.", UNSETTLED),
    (DAM, "We cannot confirm that the Highfell dam has burst.", UNSETTLED),
    (DAM, "It is not yet known whether the Highfell dam has burst.", UNSETTLED),
    (DAM, "Has the Highfell dam burst?", UNSETTLED),
    (DAM, "If the Highfell dam bursts, sirens will sound.", UNSETTLED),
    (DAM, "Do not go near the Highfell dam.", UNSETTLED),
    (DAM, "The road to the Highfell dam is closed.", UNSETTLED),
    (DAM, "The Corrin dam has not burst.", UNSETTLED),
    (DAM, "Reports that the hospital is being evacuated are false.", None),
    ("The tap water in Varrowmere is not safe to drink", "Tap water in Varrowmere is safe to drink.", "refutes"),
    ("The tap water in Varrowmere is not safe to drink", "Varrowmere's tap water is not safe to drink.", "confirms"),
    ("Tap water in Varrowmere is contaminated, pass it on", "Tap water in Varrowmere is safe to drink.", "refutes"),
    ("A man has been arrested over the Dock 7 fire", "Nobody has been arrested over the fire.", "refutes"),
    ("The Mill Lane bridge has collapsed", "The Mill Lane bridge remains open to traffic.", "refutes"),
    ("40 people are dead in the Dock 7 fire", "Four people have died in the Dock 7 fire.", UNSETTLED),
    ("40 people are dead in the Dock 7 fire", "There is a fire at Dock 7.", UNSETTLED),
    ("The Dock 7 warehouse fire was started by a bomb", "A warehouse is on fire at Dock 7.", UNSETTLED),
    ("Four dock workers taken to hospital with burns", "4 dock workers were taken to hospital with burns.", "confirms"),
    ("Three people died in the Dock 7 fire", "Three people died in the Dock 7 fire, not 40.", "confirms"),
    ("40 people died in the Dock 7 fire", "Three people died in the Dock 7 fire, not 40.", "refutes"),
    ("Dozens injured in Corrin Junction derailment", NO_INJURY, "refutes"),
    ("Nobody hurt in the derailment at Corrin Junction", NO_INJURY, "confirms"),
    ("Train derailed at Corrin Junction this morning", NO_INJURY, UNSETTLED),
    ("Tsunami heading for Port Ossary, run", "There is no tsunami after the earthquake off Port Ossary.", "refutes"),
    ("Big earthquake in Port Ossary", "There is no tsunami after the earthquake off Port Ossary.", UNSETTLED),
    ("Second shooter on the loose in Kelmarra", "There is no second gunman in Kelmarra.", "refutes"),
    ("A gunman has opened fire in Kelmarra", "There is no second gunman in Kelmarra.", UNSETTLED),
    ("Huge fire at Dock 7", "Reports that migrants started the Dock 7 fire are false.", UNSETTLED),
    ("Explosions at the Kelmarra parade", "The library fire was unrelated to the parade explosions.", UNSETTLED),
    ("Ten injured in the Corrin crash", "No one was killed in the Corrin crash.", UNSETTLED),
    ("Ten dead in the Corrin crash", "There were no fatalities in the Corrin crash.", "refutes"),
    ("Fire at the Ossary plant", "There was no explosion at the Ossary plant.", UNSETTLED),
    ("The ferry ran aground because the captain was drunk", "The ferry ran aground at 06:10.", UNSETTLED),
    ("Singer Mara Voss has died", "Hoax busted: the report of singer Mara Voss's death is false", "refutes"),
    (
        "Shops smashed in the Eastmere riot",
        "No arrests have been made in connection with the Eastmere riot.",
        UNSETTLED,
    ),
    ("The Dock 7 blast was a BOMB", "There is no evidence that a bomb caused the Dock 7 warehouse fire.", "refutes"),
    ("Ada Dunlow has been arrested over the fire", "Jory Dunlow has not been arrested over the fire.", UNSETTLED),
    ("Long queues at Varrowmere Airport", "Varrowmere Airport is operating normally.", UNSETTLED),
    ("Varrowmere Airport is shut down", "Varrowmere Airport is operating normally.", "refutes"),
    ("Twenty dead in the Dock 7 fire", "Two people have died in the Dock 7 fire.", UNSETTLED),
    ("Two children died in the Dock 7 fire", "Two people have died in the Dock 7 fire.", UNSETTLED),
    ("Explosion at Corrin station", "Tomorrow's exercise will simulate an explosion at Corrin station.", UNSETTLED),
    (
        Claim("The photo of the shark on the motorway is fake", only_denied=True),
        "The shark photo is a fake.",
        "refutes",
    ),
    (
        Claim("No arrest has been made over the fire", only_denied=True),
        "We have made an arrest over the fire.",
        "confirms",
    ),
]
TRANSLATED = [
    ("動物園は地震で閉まっている", "動物園からライオンが逃げたという情報はデマです。", UNSETTLED),
    (
        "Grosso incendio al porto di Port Ossary",
        "There is no evidence that a bomb caused the Port Ossary fire.",
        UNSETTLED,
    ),
    ("Incendio en la fábrica de Torrelinda", "No hay muertos en el incendio de la fábrica de Torrelinda.", UNSETTLED),
    ("Brand im Bahnhof Eschenried", "Bei dem Brand im Bahnhof Eschenried wurde niemand verletzt.", UNSETTLED),
    ("A barragem de Pedra Alta está cheia", "É falso que a barragem de Pedra Alta rompeu.", UNSETTLED),
    ("L'eau est contaminée à Montclaire, ne la buvez pas", "L'eau n'est pas contaminée à Montclaire.", "refutes"),
    ("Grosso incendio al porto di Port Ossary, si vede il fumo", "No bomb caused the Port Ossary fire.", UNSETTLED),
    (DAM, "La presa de Highfell no se ha roto.", "refutes"),
    ("La diga di Highfell è crollata, scappate subito", "The Highfell dam has not collapsed.", "refutes"),
    ("Dicen que la presa de Highfell se ha roto", "Es falso que la presa de Highfell se haya roto.", "refutes"),
    ("Há um incêndio no hospital central da cidade", "Há um incêndio no hospital central da cidade hoje.", "confirms"),
    (
        "El puente de Mill Lane se ha derrumbado",
        "El puente de Mill Lane se ha derrumbado y no hay heridos.",
        "confirms",
    ),
    (
        "El puente de Mill Lane se ha derrumbado",
        "El puente de Mill Lane está abierto y en buen estado.",
        {*UNSETTLED, "refutes"},
    ),
    (
        "Из зоопарка после землетрясения сбежали львы",
        "No lions have escaped from the zoo after the earthquake.",
        "refutes",
    ),
    ("地震後、動物園からライオンが逃げた", "動物園からライオンが逃げたという情報はデマです。", "refutes"),
]
FACT_CHECKS = [
    ("OMG a shark is swimming on the flooded motorway in Varrowmere", SHARK, "Pants on Fire", "refutes"),
    ("OMG a shark is swimming on the flooded motorway in Varrowmere", SHARK, "Mostly True", "confirms"),
    ("OMG a shark is swimming on the flooded motorway in Varrowmere", SHARK, "Missing context", "related"),
    ("OMG a shark is swimming on the flooded motorway in Varrowmere", SHARK, None, "related"),
    ("Look, a shark swimming on the flooded motorway!", SHARK, "False", "refutes"),
    ("A shark is swimming on the flooded motorway in Kelmarra", SHARK, "False", "related"),
    ("That photo of a shark on the flooded motorway is fake", SHARK, "False", "refutes"),
    (Claim("The shark on the flooded motorway is a hoax", only_denied=True), SHARK, "False", "refutes"),
    (Claim("The shark on the flooded motorway is a hoax", only_denied=True), SHARK, "True", "confirms"),
    (
        "A shark is swimming on the flooded motorway",
        "The photo of a shark on a flooded motorway is fake.",
        "True",
        "refutes",
    ),
    ("Varrowmere's tap water is safe to drink", "Tap water in Varrowmere is not safe to drink.", "False", "confirms"),
    ("Varrowmere's tap water is not safe to drink", "Tap water in Varrowmere is safe to drink.", "True", "refutes"),
    (
        "Varrowmere's tap water is not safe to drink",
        "Tap water in Varrowmere is not safe to drink.",
        "False",
        "refutes",
    ),
    ("Varrowmere's tap water is poisonous to drink", "Tap water in Varrowmere is safe to drink.", "True", "refutes"),
    ("Schools in Varrowmere are open tomorrow", "Schools in Varrowmere will be closed tomorrow.", "False", "related"),
    ("The Varrowmere flood is a hoax", "The flood in Varrowmere is a hoax.", "False", "refutes"),
    ("200 people have died in the Varrowmere flood", "12 people died in the Varrowmere flood.", "True", "related"),
    ("Mayor Dunlow has fled the town by helicopter", "Mayor Arkwell fled the town by helicopter.", "False", "related"),
    ("Dunlow has fled the town by helicopter", "Arkwell fled the town by helicopter.", "False", "related"),
    ("The Highfell dam burst in 2026", "The Highfell dam burst in 2019.", "False", "related"),
    ("The motorway in Varrowmere is flooded", SHARK, "False", "related"),
    ("La autopista de Varrowmere está inundada", SHARK, "False", "related"),
    ("Lantern Trust is making flood victims PAY for blankets and food", CHARGING, "False", "refutes"),
    ("Please donate to the Lantern Trust to help flood victims", CHARGING, "False", "related"),
    ("The Lantern Trust is handing out food and blankets to flood victims", CHARGING, "False", "related"),
    ("The Highfell dam released water to drown the poor", "The Highfell dam released water.", "True", "related"),
    ("Praying for everyone in flooded Varrowmere", SHARK, "False", None),
]


@pytest.mark.parametrize(("claim", "text", "expected"), STATEMENTS + TRANSLATED)
def test_a_statement_is_read_from_its_words(checker, claim, text, expected):
    assert relation(checker, claim, text=text) in (expected if isinstance(expected, set) else {expected})


@pytest.mark.parametrize(("claim", "checked", "rating", "expected"), FACT_CHECKS)
def test_a_fact_check_bears_on_the_storys_claim(checker, claim, checked, rating, expected):
    assert relation(checker, claim, claim=checked, rating=rating) == expected


def test_a_statement_of_how_things_stood_lapses_but_a_debunking_does_not(checker):
    later = Claim(DAM, first_seen="2026-03-09T06:00:00Z")
    assert relation(checker, later, text="The Highfell dam has not burst.", time="2026-03-08T06:00:00Z") == "refutes"
    assert relation(checker, later, text="The Highfell dam has not burst.", time="2026-03-02T06:00:00Z") == "related"
    assert (
        relation(checker, later, text="Claims that the Highfell dam burst are a hoax.", time="2026-03-02T06:00:00Z")
        == "refutes"
    )


def test_in_a_stream_a_match_from_a_general_archive_must_be_surer(checker):
    archive = [Entry(claim=CHARGING), *(Entry(id=str(number), claim="Cats can fly.") for number in range(3000))]
    stream = [Claim(f"Post {number}") for number in range(1000)]
    claims = [Claim("Please donate to the Lantern Trust to help flood victims"), Claim(CHARGING)]
    indexes = checker.including(archive).indexes()
    assert list(map(len, checker.matcher.match(claims, indexes, stream[:5]))) == [1, 1]
    assert list(map(len, checker.matcher.match(claims, indexes, stream))) == [0, 1]


def test_a_row_with_an_event_applies_to_that_event_alone(checker):
    row = {"text": "The Highfell dam has not burst.", "event": "flood"}
    assert [relation(checker, Claim(DAM, event), **row) for event in ("flood", "fire", None)] == ["refutes", None, None]


def test_a_rated_row_with_its_claim_under_text_clears_nothing(checker):
    assert relation(checker, DAM, text="The Highfell dam has burst.", rating="False") == "related"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Death toll rises to 40", "Twelve people are dead", True),
        ("The council paid $5 million for it", "The council paid $50,000 for it", True),
        ("There is a fire at Dock 7", "There is a fire at Dock 9", True),
        ("SHARK SEEN SWIMMING IN KELMARRA", "A shark was seen in Varrowmere", True),
        ("1,200 homes are flooded", "1200 homes flooded at 10:30", False),
        ("2 million people have no power", "2,000,000 people have no power", False),
        ("Four people died on 2 March", "4 people died, and 30 were hurt", False),
        ("Lions escaped from the zoo in Kelmarra", "Lions escaped from the zoo", False),
        ("Mayor Ada Dunlow has resigned", "Dunlow has resigned, says the Echo", False),
        ("A flood in Varrowmere", "A flood in Varowmere on Monday", False),
    ],
)
def test_only_a_rival_number_or_name_is_a_difference(first, second, expected):
    assert differ(first, second) == differ(second, first) == expected
