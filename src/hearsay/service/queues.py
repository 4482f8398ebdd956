"""Bounded queues, so that overload is refused at once and a large request cannot starve small ones."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from hearsay.service.refusals import Refusal

T = TypeVar("T")


class WorkQueue:
    """Threads of its own, and a fixed number of slots. Only the event loop may call it."""

    def __init__(self, name: str, threads: int, slots: int) -> None:
        self._name = name
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._turns = asyncio.Semaphore(threads)
        self._free = slots

    @contextmanager
    def slot(self) -> Iterator[None]:
        if not self._free:
            message = f"The service has all the {self._name} requests that it can hold. Try again shortly."
            raise Refusal(429, message, {"Retry-After": "1"})
        self._free -= 1
        try:
            yield
        finally:
            self._free += 1

    async def run(self, work: Callable[[], T], abandoned: Callable[[], Awaitable[bool]]) -> T:
        """Do `work` in its turn, unless the caller has given up by then."""
        with self.slot():
            async with self._turns:
                if await abandoned():
                    raise Refusal(408, "The caller left while the request was waiting.")
                return await asyncio.get_running_loop().run_in_executor(self._pool, work)
