"""The result that the commands, the Python functions and the endpoints all return. It is plain JSON."""

from typing import Annotated, Literal, NotRequired

from msgspec import Meta
from typing_extensions import TypedDict  # Pydantic needs this one before Python 3.12

Stance = Literal["support", "deny", "query", "comment"]
Verdict = Literal["not_rumour", "likely_true", "likely_false", "unverified", "undecided"]
Basis = Literal["fact_check", "statement", "desk", "model"]
CheckKind = Literal["fact_check", "statement"]
Relation = Literal["refutes", "confirms", "related"]
PlaceKind = Literal["town", "county", "region", "country", "area", "own", "coordinates"]


def doc(description: str) -> Meta:
    """What the service's page says of a field."""
    return Meta(description=description)


PostId = Annotated[str, doc("The post's id.")]
PostText = Annotated[str, doc("The post's text.")]
Event = Annotated[str | None, doc("The event, or null where the posts name none.")]
Priority = Annotated[float, doc("From 0 to 1. Check the highest first.")]
GivenVerdict = Annotated[Verdict, doc("undecided is no all-clear: it says only that nothing settles the claim.")]
Reason = Annotated[str, doc("Why there is a verdict, or none.")]
GivenBasis = Annotated[Basis | None, doc("What the verdict rests on. It is null with undecided.")]


class Problem(TypedDict):
    """A post that could not be used."""

    file: Annotated[str | None, doc("The file that held it, if any.")]
    line: Annotated[int | None, doc("Its line, or its place in a list, counted from 1.")]
    reason: Annotated[str, doc("What is wrong with it.")]


class InputTally(TypedDict):
    """What became of the posts."""

    read: Annotated[int, doc("The sum of kept, duplicates and rejected.")]
    kept: Annotated[int, doc("Posts that were used.")]
    duplicates: Annotated[int, doc("Further copies of a post that was kept.")]
    rejected: Annotated[int, doc("Posts that could not be used.")]
    problems: Annotated[list[Problem], doc("The first of those, with reasons.")]
    notes: NotRequired[Annotated[list[str], doc("What was assumed, such as a time zone.")]]


class SummaryLine(TypedDict):
    """One post that stands for part of a window."""

    id: PostId
    text: PostText
    copies: Annotated[int, doc("The posts of the window that it stands for, itself included.")]
    kind: NotRequired[Annotated[str | None, doc("Its kind of information, such as infrastructure or advice.")]]
    story: NotRequired[Annotated[str | None, doc("The id of its story, where stories were made.")]]


class Moment(TypedDict):
    """A window of time that stood out."""

    event: Event
    start: Annotated[str, doc("When the window starts, in UTC.")]
    end: Annotated[str, doc("When the next one starts.")]
    count: Annotated[int, doc("Its posts, reposts included.")]
    reason: Annotated[str, doc("Why it stood out.")]
    summary: Annotated[list[SummaryLine], doc("What was being said, best first.")]


class Evidence(TypedDict):
    """A post that denies, questions or supports a story."""

    id: PostId
    text: PostText
    stance: Annotated[Stance, doc("How it takes the story's claim.")]
    author: Annotated[str | None, doc("Who posted it.")]
    time: Annotated[str, doc("When, in UTC.")]
    url: Annotated[str | None, doc("Where it can be read.")]


class Variant(TypedDict):
    """A wording of a story that differs from its headline in a number or a name."""

    text: PostText
    threads: Annotated[list[str], doc("The ids of the threads that say so.")]


class Check(TypedDict):
    """A fact-check or a statement that is about a claim."""

    id: Annotated[str, doc("Its id in the evidence, or else one made from its words and its source.")]
    kind: Annotated[CheckKind, doc("A fact_check rates a claim, and a statement is what a trusted source said.")]
    publisher: Annotated[str | None, doc("Who published it.")]
    url: Annotated[str | None, doc("Where it can be read. Only an http or https address is kept.")]
    time: Annotated[str | None, doc("When it was published, in UTC.")]
    text: Annotated[str, doc("The claim that was checked, or what was said.")]
    title: Annotated[str | None, doc("The title of its article.")]
    rating: Annotated[str | None, doc("The publisher's own words for its finding.")]
    relation: Annotated[Relation, doc("What it does to the claim that it was matched with.")]
    match: Annotated[float, doc("The chance that it is about that claim.")]


Checks = Annotated[list[Check], doc("The fact-checks and statements that match it, best first.")]


class Lookup(TypedDict):
    """Whether a claim has been checked."""

    text: Annotated[str, doc("What was looked up.")]
    verdict: GivenVerdict
    basis: GivenBasis
    reason: Reason
    checks: Checks
    notes: Annotated[list[str], doc("Any rows or files of evidence that could not be used.")]


class Place(TypedDict):
    """A place that posts name, or the coordinates that the platform gave. One that was not located has only `text`."""

    text: Annotated[str, doc("As the post wrote it. It is empty for the platform's coordinates.")]
    name: Annotated[str | None, doc("Its name in the gazetteer, or the town nearest to the coordinates.")]
    country: Annotated[str | None, doc("The two-letter code of its country.")]
    lat: Annotated[float | None, doc("Its latitude.")]
    lon: Annotated[float | None, doc("Its longitude.")]
    region: NotRequired[Annotated[str | None, doc("The state or province that it lies in.")]]
    kind: NotRequired[Annotated[PlaceKind, doc("An area is a sea, an island or the like. own is from your gazetteer.")]]


class Story(TypedDict):
    """One claim, with every thread that makes it."""

    id: Annotated[str, doc("Its earliest thread's id. In a stream, it stays as the story grows.")]
    event: Event
    headline: Annotated[str, doc("The post that best states the claim.")]
    first_seen: Annotated[str, doc("The time of its first post, in UTC.")]
    reach: Annotated[int, doc("Its posts, reposts and reactions.")]
    threads: Annotated[list[str], doc("Its threads' ids, earliest first.")]
    priority: Priority
    verdict: GivenVerdict
    basis: NotRequired[GivenBasis]
    reason: Reason
    checks: NotRequired[Checks]
    evidence: Annotated[list[Evidence], doc("Posts that deny, question or support it.")]
    places: NotRequired[Annotated[list[Place], doc("Those of its threads, the most named first.")]]
    variants: NotRequired[Annotated[list[Variant], doc("Wordings with another number or name.")]]
    signals: NotRequired[Annotated[list[str], doc("Plain reasons for its priority.")]]
    related: NotRequired[Annotated[list[str], doc("The ids of up to three stories on the same subject.")]]
    only_denied: NotRequired[Annotated[bool, doc("True if no post makes the claim, so the headline denies it.")]]
    merged: NotRequired[Annotated[list[str], doc("In a stream, the ids of earlier stories that have joined it.")]]
    split_from: NotRequired[Annotated[str, doc("In a stream, the id of the story that this new one came out of.")]]


class Veracity(TypedDict):
    """Chances that sum to 1."""

    true: Annotated[float, doc("That the rumour is true.")]
    false: Annotated[float, doc("That it is false.")]
    unverified: Annotated[float, doc("That it is never settled.")]


class Thread(TypedDict):
    """A post with its replies and quotes. Scores are null for text that the model cannot judge."""

    id: Annotated[str, doc("Its first post's id.")]
    event: Event
    story: Annotated[str, doc("The id of its story.")]
    rumour: Annotated[float | None, doc("The chance that it is a claim that was unconfirmed when posted.")]
    priority: Priority
    verdict: GivenVerdict
    basis: NotRequired[GivenBasis]
    reason: Reason
    veracity: Annotated[Veracity | None, doc("How it would turn out, if it is a rumour.")]
    stance: Annotated[dict[str, Stance | None], doc("How each of its posts takes the claim, by the post's id.")]
    places: NotRequired[Annotated[list[Place], doc("Those of its first post, and nearby ones that replies add.")]]


class Result(TypedDict, total=False):
    """Each command and endpoint fills the keys that it computes."""

    input: Annotated[InputTally, doc("What became of the posts.")]
    model: Annotated[str, doc("The name and version of the model that scored them.")]
    window: Annotated[str, doc("The length of a window in the largest event, such as 5m.")]
    windows: Annotated[dict[str, str], doc('The length of a window by event. Posts with no event are under "".')]
    threads_left: Annotated[int, doc("Threads that a budget in params.yaml left unscored.")]
    moments: Annotated[list[Moment], doc("In order of event and time.")]
    overall: Annotated[
        list[Moment], doc("One summary of each event that has no moment, or only those of single posts.")
    ]
    stories: Annotated[list[Story], doc("Highest priority first.")]
    threads: Annotated[list[Thread], doc("Highest priority first.")]
