import random

import polars as pl
import pytest

import hearsay
from hearsay.folder import Folder
from hearsay.live.stories import LiveStories
from hearsay.params import load
from hearsay.posts.revisions import FOREVER, Revisions
from hearsay.posts.threads import build_threads
from hearsay.scoring.champion import load_champion
from hearsay.sources import read_objects
from hearsay.stories.held import HeldThreads, as_threaded, in_order
from hearsay.stories.ids import Changes

START = 1_700_000_100
NOTHING = Changes([], [], {}, {}, [])


def post(name, offset, text, **more):
    return {"id": name, "time": START + offset, "text": text, **more}


def table(*posts):
    return read_objects(posts).posts


def add(stories, *posts, deleted=()):
    (update,) = stories.update(table(*posts), Revisions(posts=dict.fromkeys(deleted, (FOREVER, True))))
    return update


def shown(update):
    return {story["id"]: (story["threads"], story["reach"]) for story in update.stories}


@pytest.fixture
def stories(toy):
    stories = LiveStories(toy, load())
    first = add(stories, post("a", 100, "dam has burst"), post("b", 200, "levee has burst"), post("c", 300, "school"))
    assert first.changes == NOTHING._replace(created=["a", "b", "c"])
    return stories


def test_a_reply_and_a_repost_change_their_story_and_embed_one_text(stories, toy):
    toy.embedded.clear()
    update = add(stories, post("r", 400, "really?", parent_id="c"), post("s", 410, "school", repost_of="c"))
    assert update.changes == NOTHING._replace(changed=["c"])
    assert (shown(update), update.placed, toy.embedded) == ({"c": (["c"], 3)}, {"r": "c", "s": "c"}, ["really?"])


def test_an_id_lasts_when_an_earlier_thread_joins(stories):
    update = add(stories, post("z", 50, "dam has gone"))
    assert (update.changes, shown(update)["a"]) == (NOTHING._replace(changed=["a"]), (["z", "a"], 2))


def test_stories_merge_under_the_earliest_id_and_get_their_own_again_when_they_part(stories, toy):
    toy.same["levee"] = "dam"
    assert add(stories, post("d", 400, "levee has burst now")).changes == Changes([], ["a"], {"b": "a"}, {}, [])
    toy.same.clear()
    update = add(stories, post("e", 500, "levee has burst again"))
    assert update.changes == Changes(["b"], ["a"], {}, {"b": "a"}, [])
    assert shown(update) == {"b": (["b", "d", "e"], 3), "a": (["a"], 1)}


def test_an_id_stays_with_its_story_when_only_its_first_thread_leaves(stories):
    add(stories, *(post(str(n), 400 + n, "dam has burst") for n in range(4)))
    update = add(stories, post("a", 100, "ferry has sunk today"))
    assert (update.changes.split, shown(update)["a"]) == ({"a-2": "a"}, (["0", "1", "2", "3"], 4))


def test_an_edit_replaces_the_text_and_a_stale_copy_does_not_bring_it_back(stories):
    update = add(stories, post("c", 300, "school open", updated=START + 900))
    assert (update.changes.changed, update.stories[0]["headline"]) == (["c"], "school open")
    assert add(stories, post("c", 300, "school")).changes == NOTHING


def test_a_deleted_post_takes_its_story_and_reposts_and_leaves_its_replies(stories):
    add(stories, post("r", 400, "really?", parent_id="c"), post("s", 410, "RT @head: school"))
    update = add(stories, deleted=["c"])
    assert update.changes == NOTHING._replace(created=["r"], removed=["c"])
    assert sorted(stories.posts()["id"]) == ["a", "b", "r"]


def test_a_deleted_account_takes_its_posts(stories):
    add(stories, post("d", 400, "ferry sunk", author_id="7"), post("e", 410, "ferry sunk", repost_of="d"))
    (update,) = stories.update(table(), Revisions(accounts={"7": (FOREVER, True)}))
    assert (update.changes.removed, sorted(stories.posts()["id"])) == (["d"], ["a", "b", "c"])


def test_a_reply_that_came_before_its_parent_hands_on_its_story(stories):
    add(stories, post("r", 500, "really?", parent_id="p"))
    update = add(stories, post("p", 400, "ferry sunk"))
    assert (update.changes, shown(update)) == (NOTHING._replace(changed=["r"]), {"r": (["p"], 2)})


def test_a_story_that_grew_fast_is_scored_again_an_hour_on(stories):
    add(stories, *(post(f"r{n}", 400 + n, "oh", parent_id="c") for n in range(4)))
    again = [shown(add(stories, post(str(at), at, f"topic{at}"))).keys() - {str(at)} for at in (3000, 4100, 5000)]
    assert again == [set(), {"c"}, set()]


def test_what_a_person_merged_or_split_stays_so(stories):
    assert stories.pin(None, {"b": "a"}).changes == Changes([], ["a"], {"b": "a"}, {}, [])
    assert shown(add(stories, post("d", 400, "levee has burst now")))["a"] == (["a", "b", "d"], 3)
    assert stories.pin(None, {"d": "mine"}).changes == Changes(["mine"], ["a"], {}, {"mine": "a"}, [])
    update = add(stories, post("e", 500, "levee has burst now too"))
    assert shown(update) == {"a": (["a", "b"], 2), "mine": (["d", "e"], 2)}


def test_a_pinned_story_outlasts_the_forgetting_and_a_stored_id_is_not_taken_again(toy):
    stories = LiveStories(toy, load(), lambda _, story: story == "0")
    update = add(stories, *(post(str(n), n, f"claim{n}") for n in range(12)))
    assert update.moved["0"] == "0-2"
    stories.pin(None, {"0": "0-2"})
    assert stories.forget(8) == [(None, str(n)) for n in range(5, 0, -1)]
    assert add(stories, post("again", 100, "claim0")).moved == {"again": "0-2"}


def test_restoring_embeds_groups_and_scores_nothing(stories, toy):
    stories.pin(None, {"b": "a"})
    vectors = {(None, name): stories.events[None].held.nodes[name].vector for name in "abc"}
    toy.embedded, toy.grouped, toy.scored = [], [], []
    again = LiveStories(toy, load())
    assert again.restore(stories.posts(), stories.story_ids(), vectors, [(None, "a")]) == []
    assert (toy.embedded, toy.grouped, toy.scored) == ([], [], [])
    later = post("d", 400, "levee has burst now")
    assert add(again, later) == add(stories, later)


def test_another_champion_scores_the_same_stories(stories, toy):
    other = type(toy)(priority=0.9)
    (update,) = stories.swap(other)
    assert ({story["id"]: story["priority"] for story in update.stories}, other.embedded) == (
        dict.fromkeys("abc", 0.9),
        [],
    )


def test_the_longest_silent_threads_are_forgotten_and_a_long_one_keeps_its_latest_posts(stories):
    add(stories, *(post(f"r{n}", 400 + n, "oh", parent_id=f"r{n - 1}" if n else "a") for n in range(9)))
    add(stories, post("s", 350, "school", repost_of="c"))
    assert stories.forget(4) == [(None, "b")]
    assert sorted(stories.posts()["id"]) == ["a", "c", "r7", "r8", "s"]
    assert stories.events[None].background.threads == 2
    assert shown(add(stories, post("t", 500, "no", parent_id="r7")))["a"] == (["a"], 4)
    assert LiveStories(stories.champion, load()).restore(stories.posts(), stories.story_ids()) == []


@pytest.mark.parametrize("links", [{}, {"parent_id": "0"}, {"repost_of": "0"}])
def test_a_huge_story_is_read_in_part_and_counted_whole(toy, links):
    stories = LiveStories(toy, load())
    add(stories, *(post(str(n), n, f"dam burst {n}", **links if n else {}) for n in range(1500)))
    toy.grouped, toy.scored = [0], []
    (story,) = add(stories, post("new", 2000, "dam burst again", **links)).stories
    assert (story["id"], story["reach"], len(story["threads"])) == ("0", 1501, 1 if links else 1501)
    assert max(toy.grouped) < 150
    assert max(toy.scored) < 500


def tangle(chance):
    """Replies, quotes and every kind of repost, of posts that may be absent."""
    posts = []
    for number in range(30):
        above, claim = str(chance.randrange(-2, number)), chance.randrange(4)
        kinds = [
            {"text": f"claim {claim}", "author": chance.choice(["ann", None])},
            {"text": f"RT @ann: claim {claim}"},
            {"text": f"copy {above}", "repost_of": above},
            {"text": "no", "parent_id": above},
            {"text": "no", "thread": "absent"},
            {"text": "look", "quote_of": above},
        ]
        posts.append({"id": str(number), "time": START + number, **chance.choice(kinds)})
    return posts


@pytest.mark.parametrize("seed", range(12))
def test_posts_in_any_order_and_pieces_make_the_threads_of_a_batch(toy, seed):
    chance, held = random.Random(seed), HeldThreads()
    posts = tangle(chance)
    for piece in table(*posts).sample(fraction=1, shuffle=True, seed=seed).iter_slices(6):
        deleted = chance.sample(sorted(held.posts), min(1, len(held.posts)))
        held.update(
            piece, deleted, lambda rows: (toy.mark(rows)["unjudgeable", "multilingual"], toy.embed(rows["text"]))
        )
    columns = "thread", "id", "parent_id", "depth", "reposts"
    expected = build_threads(held.table(held.posts))
    assert as_threaded(in_order(held.nodes.values()))[0].select(columns).rows() == expected.select(columns).rows()
    assert held.reach == dict(expected.group_by("thread").agg(pl.len() + pl.col("reposts").sum()).iter_rows())


def test_one_update_from_nothing_is_what_verify_gives(tmp_path):
    texts = ["The dam at Varrow has burst", "Varrow dam has burst, they say", "All schools are shut tomorrow"]
    posts = [post(str(n), 60 * n, text) for n, text in enumerate(texts)]
    posts.append(post("r", 300, "That is not true, I am standing on it", parent_id="0"))
    update = add(LiveStories(load_champion(Folder(tmp_path), load()), load()), *posts)
    verified = hearsay.verify(posts, folder=tmp_path)
    for found, expected in zip(update.stories, verified["stories"], strict=True):
        assert expected == expected | found | {"priority": pytest.approx(found["priority"], abs=1e-4)}
