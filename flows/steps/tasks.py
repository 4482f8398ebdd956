"""What every step of a flow shares: no pickled results, retries, and fanning out."""

import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial, wraps
from typing import Any

import httpx
from prefect import Flow, Task, flow, task
from prefect.cache_policies import NO_CACHE
from prefect.context import TaskRunContext
from prefect.futures import as_completed
from prefect.settings import get_current_settings
from prefect.states import State

from hearsay.errors import HearsayError, InputError
from hearsay.flows.servers.engine import wait_for_answer
from hearsay.scoring.champion import DamagedModel

log = logging.getLogger("hearsay")
log.setLevel(logging.INFO)

CONNECTION_WAIT = 10  # seconds
WORKER_WAIT = 120

# Prefect's own cache writes where a task runs, and not atomically, and its keys miss the modules that a task calls. So
# a step's result is a file in the caller's folder, named by a hash of its data, settings and code.
step = partial(task, cache_policy=NO_CACHE, persist_result=False)


def recorded_flow(work: Callable[..., Any]) -> Flow:
    """A flow that ends at once if Prefect's server has gone. Prefect would retry ten more calls, to tell it so."""

    @wraps(work)
    def watched(*arguments: Any, **options: Any) -> Any:
        try:
            result = work(*arguments, **options)
            wait_for_answer()
            return result
        except httpx.TransportError:
            get_current_settings().client.max_retries = 0
            raise

    return flow(watched, persist_result=False)


def _may_pass(_task: Task, _run: object, state: State) -> bool:
    """Prefect's client, which raises httpx's errors, has already tried again."""
    return not isinstance(state.result(raise_on_failure=False), InputError | DamagedModel | httpx.TransportError)


# For a step that needs the network.
retried_step = partial(step, retries=1, retry_delay_seconds=3, retry_condition_fn=_may_pass)


def fan_out(
    work: Task, calls: Sequence[dict[str, Any]], scheduler: str | None, **shared: Any
) -> Iterator[tuple[int, Any]]:
    """Each call's position and result, as soon as it is done: here in turn, or on the Dask cluster at `scheduler`."""
    if scheduler is None or not calls:
        yield from ((number, work(**shared, **call)) for number, call in enumerate(calls))
        return
    try:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError
        from prefect_dask import DaskTaskRunner
    except ImportError as error:
        raise InputError("A scheduler needs the extra `dask`. In a checkout, run `pip install '.[dask]'`.") from error

    with (
        DaskTaskRunner(address=scheduler, client_kwargs={"timeout": CONNECTION_WAIT}) as runner,
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Sending large graph")
        _check_cluster(runner, scheduler)
        with _without_callers_arguments():
            # As a task, what the calls share is sent once, and the scheduler can make it again if its worker dies.
            held = {name: runner.submit(_hold, {"value": value}) for name, value in shared.items()}
            futures = {runner.submit(work, held | call): number for number, call in enumerate(calls)}
        failures = []
        for future in as_completed(list(futures)):
            try:
                result = future.result()
            except Exception as error:  # the other calls may still finish, and be kept
                failures.append(error)
            else:
                yield futures[future], result
    if failures and isinstance(failures[0], KilledWorker | FutureCancelledError):
        raise HearsayError(
            f"The Dask cluster at {scheduler} lost its scheduler, or one task killed several workers. "
            "Check its logs and memory, then run again: finished folds are kept."
        ) from failures[0]
    if failures:
        raise failures[0]


def gather(work: Task, calls: Sequence[dict[str, Any]], scheduler: str | None, **shared: Any) -> list[Any]:
    """The results of `fan_out`, in the order of the calls."""
    done = dict(fan_out(work, calls, scheduler, **shared))
    return [done[number] for number in range(len(calls))]


def _without_callers_arguments() -> AbstractContextManager[object]:
    """With each call that a task submits, Prefect would send that task's own arguments: here, every post."""
    caller = TaskRunContext.get()
    return caller.model_copy(update={"parameters": {}}) if caller else nullcontext()


def _check_cluster(runner: Any, scheduler: str) -> None:
    try:
        client = runner.client
    except (OSError, ValueError) as error:
        raise HearsayError(
            f"The Dask scheduler at {scheduler} does not answer. Start it, or correct its address."
        ) from error
    try:
        client.wait_for_workers(1, timeout=WORKER_WAIT)
    except TimeoutError as error:
        raise HearsayError(f"The Dask scheduler at {scheduler} has no worker. Start one with `dask worker`.") from error


@step(name="send to the cluster")
def _hold(value: Any) -> Any:
    return value
