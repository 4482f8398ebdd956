import pytest

from hearsay.report import maps


def place(name, lat, lon, kind="town"):
    return {"text": name, "name": name, "country": "XX", "lat": lat, "lon": lon, "kind": kind}


def test_a_map_shows_the_main_area_with_north_up_and_a_true_scale():
    moore, edmond = place("Moore", 35.34, -97.49), place("Edmond", 35.65, -97.48)
    others = [place("Paris", 48.85, 2.35), place("Oklahoma", 35.45, -97.13, "region")]
    drawn = maps.draw(maps.tally([[moore]] * 5 + [[edmond]] * 2 + [others]))
    south, north = drawn.pins
    assert (south.spot.stories, north.spot.place["name"]) == (5, "Edmond")
    assert (south.y - north.y) / drawn.scale_width * drawn.scale_km == pytest.approx(34.5, abs=1)


def test_a_map_crosses_the_date_line():
    drawn = maps.draw(maps.tally([[place("West", -16.8, 179.3), place("East", -16.8, -179.9)]]))
    west, east = drawn.pins
    assert west.x < east.x and drawn.scale_km <= 50 and drawn.land
