"""One reader for each platform's own JSON. To add a platform, write its module and add its shapes here."""

from hearsay.sources.platforms import bluesky, mastodon, reddit, twitter_v1, twitter_v2

SHAPES = (*twitter_v1.SHAPES, *twitter_v2.SHAPES, *bluesky.SHAPES, *mastodon.SHAPES, *reddit.SHAPES)
