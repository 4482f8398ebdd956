"""The service's limits."""

from hearsay.params.section import Count, Positive, Section


class Service(Section):
    workers: Count
    guarded_elsewhere: bool
    max_bytes: Count
    max_posts: Count
    max_characters: Count
    small_bytes: Count
    small_posts: Count
    small_queue: Count
    large_queue: Count
    upload_seconds: Positive
    timeout_seconds: Positive
