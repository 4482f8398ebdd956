"""A status covers the posts that tell the decided claim, and no others. Here the model groups by the first word."""

from hearsay.stories.ids import StoryIds

HOAX = "Tragic: a girl has drowned in the flood while saving her dog"
NEWS = "Tragic: a man has drowned in his car in the flood"


def test_only_what_tells_or_denies_a_decided_claim_joins_it(shift):
    shift.tell(a=HOAX)
    shift.patch("a", status="false")
    shift.tell(b=NEWS, c="Tragic news, a girl drowned saving her dog from the flood", d="Tragic girl story is fake")
    shift.tell(e="Tragic: the flood has ruined the library", f="Tragic day for the town", g="Tragic, all of it")
    shift.tell(h="Tragic, the flood drowned a girl who was saving her dog")  # though most of its group is now elsewhere
    assert shift.threads() == {"a": ["a", "c", "d", "h"], "b": ["b", "e", "f", "g"]}
    assert (shift.stories()["b"]["status"], shift.stories()["b"]["verdict"]) == ("new", "undecided")


def test_a_wording_that_a_person_merged_in_is_the_claim_too(shift):
    shift.tell(a=HOAX, b="Schoolchild lost to the river with her puppy")
    shift.patch("a", status="false")
    shift.form("/merge", id="a", other="b")
    shift.tell(c="Schoolchild and her puppy were lost to the river, so sad")
    assert shift.threads() == {"a": ["a", "b", "c"]}


def test_a_new_claim_is_not_put_aside_with_an_ignored_story_and_a_copy_is(shift):
    shift.tell(a="Wow, what a day", b="Wow, such rain")
    shift.patch("a", status="ignored")
    shift.tell(c="Wow, the dam has burst", d="Wow, such rain!")
    assert shift.threads() == {"a": ["a", "b", "d"], "c": ["c"]}


def test_a_decision_lets_go_of_the_threads_that_contradict_it_until_that_is_undone(shift):
    shift.tell(a=HOAX, b=NEWS, c=f"{HOAX} http://t.example/1")
    shift.patch("a", status="false", claim="A girl drowned while saving her dog")
    shift.work()
    shift.restart()
    shift.send(shift.post("r", None, repost_of="b"))
    assert shift.threads() == {"a": ["a", "c"], "b": ["b"]}
    assert (shift.stories()["b"]["reach"], shift.stories()["b"]["verdict"]) == (2, "undecided")
    assert "took out 1 thread" in shift.client.get("/story?id=a").text

    shift.undo("release")
    shift.patch("a", status="true")
    shift.work()
    assert shift.threads() == {"a": ["a", "b", "c"]}


def test_chatter_that_was_grouped_with_a_claim_is_not_false_with_it(shift):
    shift.tell(a="My bank will donate a pound for every repost", b="My prayers are with the whole valley tonight")
    shift.patch("a", status="false")
    shift.work()
    assert {name: story["status"] for name, story in shift.stories().items()} == {"a": "false", "b": "new"}


def test_one_stray_thread_does_not_draw_a_group_into_a_story_that_is_in_hand(shift):
    shift.tell(a="Dam has burst", stray="Dam or bridge?", b="Bridge shut", c="Bridge down")
    shift.patch("a", status="checking")
    shift.send(shift.post("stray", "Bridge closed", updated=shift.start.isoformat()))
    shift.tell(d="Bridge gone", e="Dam gone")
    assert shift.threads() == {"a": ["a", "stray", "e"], "b": ["b", "c", "d"]}


def test_a_large_story_does_not_keep_another_claim_for_having_one_of_its_threads():
    ids = StoryIds(lambda name: False)
    for thread in "a", "b", "c", "unread", "scam":
        ids.put(thread, "a")
    ids.adopt([["a", "b", "c"], ["scam", "d", "e"]], {"d", "e"}, None)
    assert {story: list(threads) for story, threads in ids.threads_of.items()} == {
        "a": ["a", "b", "c", "unread"],
        "scam": ["scam", "d", "e"],
    }
