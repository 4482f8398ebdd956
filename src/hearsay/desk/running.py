"""The desk's threads: one stores what the sources give, one makes stories, one tidies, and one feeds each webhook."""

import threading
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial

from hearsay.desk.checking import Checks
from hearsay.desk.store import posts
from hearsay.desk.store.database import CannotWrite, Store
from hearsay.desk.updating import ROUND_POSTS, Round, Updater
from hearsay.desk.webhooks import Webhook
from hearsay.durations import seconds
from hearsay.encoders.heap import trim
from hearsay.errors import HearsayError, InputError
from hearsay.folder import Folder
from hearsay.params import Params
from hearsay.result import InputTally
from hearsay.scoring.champion import Champion, find_champion, load_champion
from hearsay.sources import Batch
from hearsay.sources.collectors import Collection

REPLAY = "replay:"
REPLAY_STEP = timedelta(minutes=30)  # after which a replay waits for its stories, since alerts go by the last hour
REPLAY_POSTS = 5  # in a step at least, or a thin stream would take a round for each post
GATHERING_SECONDS = 0.5  # a round has a fixed cost, so posts are given this long to gather
CHAMPION_SECONDS = 3
LONGEST_PAUSE = 30

Step = Callable[[], float]  # does a little, and returns the seconds to wait before it is called again


class Desk:
    """`problems` has a sentence for each part that is failing, until it works again."""

    def __init__(
        self,
        store: Store,
        folder: Folder,
        params: Params,
        champion: Champion,
        checks: Checks,
        collection: Collection,
        say: Callable[[str], None],
    ) -> None:
        self.store, self.params, self.champion, self.collection = store, params, champion, collection
        self._folder, self._checks, self._say = folder, checks, say
        self.problems: dict[str, str] = {}
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []
        self._taken: tuple[str, Batch] | None = None
        self._updater: Updater | None = None
        self._round: Round | None = None
        self._round_posts = ROUND_POSTS
        self._next_look = 0.0
        self._check_sources()

    def start(self, webhooks: Sequence[Webhook], link: Callable[[str | None, str], str]) -> None:
        with self.store.writing() as db:
            db.run("INSERT INTO waiting (post) SELECT value FROM json_each(?)", db.recall("passed over", []))
            db.remember("passed over", [])
            self.collection.start(posts.cursors(db), posts.collected(db) if self.collection.health() else ())
        steps: dict[str, Step] = {"Storing posts": self.take, "Making stories": self.update, "Tidying": self.tidy}
        for webhook in webhooks:
            steps[webhook.name] = partial(self._deliver, webhook, link)
        self._threads = [threading.Thread(target=self._repeat, args=step, daemon=True) for step in steps.items()]
        for thread in self._threads:
            thread.start()

    def stop(self) -> bool:
        """Returns whether every thread has ended. A round that is left under way is done again at the next start."""
        self._stopping.set()
        self.collection.stop()
        for thread in self._threads:
            thread.join(2)
        self.store.close()
        return not any(thread.is_alive() for thread in self._threads)

    def take(self) -> float:
        if (taken := self._taken or self.collection.take(0.5)) is None:
            return 0
        source, batch = self._taken = taken  # kept until it is on disk
        rest = None
        if is_replay := source.startswith(REPLAY) and len(batch.posts) > 0:
            if self.waiting():
                return 0.02
            batch, rest = _first_step(batch)
        with self.store.writing() as db:
            if is_replay:
                db.remember("behind", time.time() - batch.posts["time"][-1].timestamp())
            posts.add(db, source, batch)
        self._taken = None if rest is None else (source, rest)
        return 0

    def update(self) -> float:
        updater = self._updater = self._updater or Updater(self.store, self.champion, self._checks, self.params)
        try:
            if self._round is None:
                self._take_up_champion(updater)
                self._round = updater.prepare(self._round_posts)
            if self._round:
                updater.commit(self._round)
        except Exception as error:
            if not (self._round and isinstance(error, CannotWrite)):  # which only has to be stored again
                self._updater = self._round = None
            if not isinstance(error, HearsayError):
                self._close_in_on_fault()
            raise
        self._tell("Evidence", self._checks.problem)
        is_behind = self._round is not None and len(self._round.work.posts) >= self._round_posts
        self._round, self._round_posts = None, self._round_posts if is_behind else ROUND_POSTS
        return 0 if is_behind else 0.05 if self._taken else GATHERING_SECONDS

    def tidy(self) -> float:
        self.store.tidy()
        trim()  # each thread's heap would keep what its largest round once needed
        if self.params.desk.retention is None:
            return 2
        with self.store.writing() as db:
            forgotten = posts.forget(db, db.now() - seconds(self.params.desk.retention))
        return 0.2 if forgotten == posts.FORGOTTEN_AT_ONCE else 2

    @property
    def is_restoring(self) -> bool:
        return self._updater is None

    def waiting(self) -> int:
        """About how many posts have no story yet."""
        with self.store.reading() as db:
            ends = "(SELECT max(number) FROM waiting) - (SELECT min(number) FROM waiting) + 1"
            return db.value(f"SELECT coalesce({ends}, 0)")

    def catch_up(self, patience: float) -> None:
        """Wait, though not for long, until the stories have taken in all that is now stored."""
        queues = ("waiting", "removed", "stale")
        with self.store.reading() as db:
            lasts = [db.value(f"SELECT max(number) FROM {queue}") for queue in queues]
        left = " UNION ALL ".join(f"SELECT 1 FROM {queue} WHERE number <= ?" for queue in queues)
        deadline = time.monotonic() + patience
        while any(lasts) and time.monotonic() < deadline and not self._stopping.wait(0.05):
            with self.store.reading() as db:
                if not db.value(f"{left} LIMIT 1", *lasts):
                    return

    def _deliver(self, webhook: Webhook, link: Callable[[str | None, str], str]) -> float:
        webhook.deliver(self.store, link)
        return 1  # Slack takes one message a second

    def _repeat(self, part: str, step: Step) -> None:
        pause = failures = 0.0
        while not self._stopping.wait(pause):
            try:
                pause, failures = step(), 0
                self.problems.pop(part, None)
            except Exception as error:
                if self._stopping.is_set():
                    return
                pause, failures = min(2**failures, LONGEST_PAUSE), min(failures + 1, 10)
                if isinstance(error, HearsayError):
                    self._tell(part, str(error))
                else:  # its message may quote a post, so only its kind and its place are told
                    self._tell(part, f"{part} failed with {type(error).__name__}, and will be tried again.")
                    self._say("".join(traceback.format_tb(error.__traceback__)))

    def _tell(self, part: str, problem: str) -> None:
        if not problem:
            self.problems.pop(part, None)
        elif self.problems.get(part) != problem:
            self.problems[part] = problem
            self._say(problem)

    def _close_in_on_fault(self) -> None:
        """One post must not stop the desk. Rounds shrink until it is alone, and it is left until the next start."""
        if self._round_posts > 1:
            self._round_posts = max(1, min(self._round_posts, self.waiting()) // 4)
            return
        with self.store.writing() as db:
            if not db.column("DELETE FROM stale RETURNING story"):  # the fault may be in one of those instead
                first = db.column("DELETE FROM waiting WHERE number = (SELECT min(number) FROM waiting) RETURNING post")
                db.remember("passed over", db.recall("passed over", []) + first)
                self._round_posts = ROUND_POSTS
                self._say("A post could not be given a story. A search finds it, and the next start tries it again.")

    def _take_up_champion(self, updater: Updater) -> None:
        if time.monotonic() < self._next_look:
            return
        self._next_look = time.monotonic() + CHAMPION_SECONDS
        try:
            if (manifest := find_champion(self._folder)[1]) != self.champion.manifest:
                champion = load_champion(self._folder, self.params)
                updater.swap(champion)
                self.champion = champion
                self._say(f"Stories are now scored by {manifest.title}.")
            self.problems.pop("Model", None)
        except Exception as error:
            cause = error if isinstance(error, HearsayError) else f"The new model fails with {type(error).__name__}."
            self._tell("Model", f"{cause} Stories are still scored by {self.champion.manifest.title}.")
            self._next_look += LONGEST_PAUSE

    def _check_sources(self) -> None:
        """A replay sets the clock back, so it shares a store with nothing else."""
        with self.store.reading() as db:
            names = {*db.column("SELECT name FROM sources WHERE posts > 0")}
        given = {source.name for source in self.collection.health()}
        if is_replay := any(name.startswith(REPLAY) for name in names):
            names.discard(posts.TIP_LINE)
        files = {name.partition("; ")[0] for name in names | given}
        if len(files) > 1 and (is_replay or any(name.startswith(REPLAY) for name in given)):
            raise InputError(
                f"A replay needs a store to itself, and {self.store.path} would also have other posts. "
                "Name the replay alone, and give each desk its own folder with -C."
            )


def _first_step(batch: Batch) -> tuple[Batch, Batch | None]:
    """A replay's batch in two parts, if it is longer than a step. Its cursor counts the posts given."""
    times = batch.posts["time"]
    if (count := max(REPLAY_POSTS, int((times <= times[0] + REPLAY_STEP).sum()))) >= len(times):
        return batch, None
    tally: InputTally = {**batch.tally, "rejected": 0, "problems": []}
    first = Batch(batch.posts.head(count), tally, cursor=batch.cursor - len(times) + count)
    return first, replace(batch, posts=batch.posts.slice(count))
