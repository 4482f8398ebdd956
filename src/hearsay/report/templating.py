"""The Jinja environment of the report's macros, for any page that shows stories, threads or timelines."""

from collections.abc import Callable
from datetime import tzinfo
from functools import partial
from pathlib import Path
from typing import Literal

import jinja2

from hearsay.places.listing import LARGE, place_key
from hearsay.report import maps, wording

TEMPLATES = Path(__file__).with_name("templates")

# From what is wanted, its event and its id, to its address. "threads" are those of a story.
Link = Callable[[Literal["story", "threads", "post", "place"], str | None, str], str]


def environment(zone: tzinfo, link: Link, *more_templates: Path) -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*more_templates, TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters.update(
        {
            name: getattr(wording, name)
            for name in ("clipped", "counted", "first_checks", "lasting", "web_link", "without_links")
        },
        place_key=place_key,
        place_name=maps.place_name,
        drawn_map=maps.draw,
        when=partial(wording.when, zone=zone),
        published=partial(wording.published, zone=zone),
        period=partial(wording.period, zone=zone),
        number="{:,}".format,
        file_name=lambda path: Path(path).name,  # a forwarded page does not give away its folders
    )
    made.globals.update(
        VERDICTS=wording.VERDICTS,
        STANCES=wording.STANCES,
        RELATIONS=wording.RELATIONS,
        LARGE=LARGE,
        zone=zone,
        link=link,
    )
    return made
