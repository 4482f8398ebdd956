from html import unescape


def at(shift, place):
    return [story["id"] for story in shift.client.get("/api/stories", params={"place": place}).json()["stories"]]


def test_stories_are_found_by_place_and_reported_with_it(shift):
    shift.tell(a="Bridge down in Nairobi", b="Water covers Mill Lane", c="Looting in Mombasa")
    shift.patch("c", status="false")
    assert (at(shift, "Nairobi, Nairobi County, KE"), at(shift, "MILL LANE")) == (["a"], ["b"])
    assert 'href="/stories?place=Mill+Lane"' in shift.client.get("/places").text
    listed = unescape(shift.client.get("/stories?place=Mill+Lane").text)
    assert "Water covers" in listed and "Bridge down" not in listed
    where = shift.client.get("/report.md").text.partition("## Where")[2].partition("##")[0]
    assert "Mill Lane (not located): 1 story" in where and "Nairobi" in where and "Mombasa" not in where


def test_a_deleted_post_takes_its_places_at_once(shift):
    shift.tell(a="Water is rising", b="Water covers Quillon Lane")
    assert at(shift, "Quillon Lane") == ["a"]
    shift.delete("b", work=False)
    assert at(shift, "Quillon Lane") == []
    shift.work()
    assert shift.stories()["a"]["places"] == []


def test_withdrawn_coordinates_go_at_once_and_stay_gone(shift):
    shift.collect(shift.post("7", "Water covers Mill Lane", lat=51.5012, lon=-0.1, author_id="3"))
    assert [place["lat"] for place in shift.stories()["7"]["places"]] == [None, 51.5012]
    shift.send({"scrub_geo": {"user_id_str": "3", "up_to_status_id_str": "9"}}, work=False)
    assert [place["text"] for place in shift.stories()["7"]["places"]] == ["Mill Lane"]
    shift.work()
    assert [place["text"] for place in shift.stories()["7"]["places"]] == ["Mill Lane"]
