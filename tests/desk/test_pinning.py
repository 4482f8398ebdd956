"""A story in the log keeps all that joins it, so little must join it by chance."""

from hearsay.stories.ids import StoryIds


def test_one_stray_thread_does_not_draw_another_story_under_a_decision():
    ids = StoryIds(lambda name: False)
    for thread, story in {"a": "a", "stray": "a", "b": "b", "c": "b", "e": "e"}.items():
        ids.put(thread, story)
    ids.pinned.add("a")
    ids.adopt([["stray", "b", "c", "d"], ["a", "e", "f"]], {"d", "f"}, lambda thread, stories: stories[0])
    assert {story: sorted(threads) for story, threads in ids.threads_of.items()} == {
        "a": ["a", "e", "f", "stray"],
        "b": ["b", "c", "d"],
    }
