"""Work that threads do a little ahead of the caller, for libraries that release Python's lock."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def map_ahead(pool: Executor, work: Callable[[Item], Outcome], items: Iterable[Item], ahead: int) -> Iterator[Outcome]:
    """As `pool.map`, which would take every item at once. Only `ahead` items are begun beyond the one awaited."""
    begun: deque[Future[Outcome]] = deque()
    for item in items:
        begun.append(pool.submit(work, item))
        if len(begun) > ahead:
            yield begun.popleft().result()
    while begun:
        yield begun.popleft().result()
