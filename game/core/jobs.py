"""Slow work that the window never waits for: a function, and a callback for its result.

The function is a module's own, with its arguments bound by `functools.partial`. The window imports that module, so
it imports cv2 only inside its functions. A parameter called `progress` is given `progress(fraction, text="")`, and
one called `emit` is given `emit(partial_result)`. Callbacks run in the window's thread, between ticks.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NoReturn, TypeVar

from game.core.workers import Report, Worker
from inference.support.errors import InputError

Result = TypeVar("Result")
OnError = Callable[[InputError], object]


def ignore(_: object) -> None:
    """The callback for what nobody needs."""


def give_up(error: InputError) -> NoReturn:
    """The `on_error` of work that a scene cannot do without. The window closes the scene, and says why."""
    raise error


class Job(Report):
    """`Job()` is one that is not running, to hold until the first is started."""

    def __init__(
        self,
        on_done: Callable[[Any], object] = ignore,
        on_error: OnError = give_up,
        on_partial: Callable[[Any], object] = ignore,
    ) -> None:
        super().__init__()
        self._on_done, self._on_error, self._on_partial = on_done, on_error, on_partial
        self._future: Future | None = None

    @property
    def running(self) -> bool:
        """Until it is cancelled, or its last callback is called."""
        return self._future is not None

    def cancel(self) -> None:
        """No callback is called after this."""
        if self._future:
            self._future.cancel()
        self._future = None

    def wait(self) -> None:
        """Holds the window up until the work has ended."""
        if self._future:
            self._future.exception()

    def deliver(self) -> None:
        # Asked first, so that no partial result can slip in ahead of the end unseen.
        ended = self._future is not None and self._future.done()
        while self._future and self.partials:
            self._on_partial(self.partials.popleft())
        if ended and self._future:
            future, self._future = self._future, None
            try:
                self._on_done(future.result())
            except InputError as error:
                self._on_error(error)


class Jobs:
    """A scene's work. The window delivers it on each tick while the scene is on top, and closes it with the scene."""

    def __init__(self, on_error: OnError) -> None:
        self.on_error = on_error
        self._jobs: list[Job] = []
        self._workers: list[Worker] = []
        self._thread = ThreadPoolExecutor(1)

    @property
    def busy(self) -> bool:
        return any(job.running for job in self._jobs)

    def start(
        self,
        work: Callable[..., Result],
        on_done: Callable[[Result], object] = ignore,
        on_error: OnError | None = None,
        on_partial: Callable[[Any], object] = ignore,
        worker: Worker | None = None,
    ) -> Job:
        """With no `worker` it has a process of its own. `on_error` also gets an InputError from `on_done`."""
        job, process = Job(on_done, on_error or self.on_error, on_partial), worker or Worker()
        job._future = process.submit(work, job)
        if worker is None:
            job._future.add_done_callback(lambda _: process.close())
        self._jobs.append(job)
        return job

    def load(self, work: Callable[[], Result], on_done: Callable[[Result], object] = ignore) -> Job:
        """In a thread of the window's own process, for work that fills its caches and loads no cv2."""
        job = Job(on_done)
        job._future = self._thread.submit(work)
        self._jobs.append(job)
        return job

    def worker(self) -> Worker:
        """A process that takes jobs in turn, and keeps its imports and models between them."""
        self._workers.append(Worker())
        return self._workers[-1]

    def deliver(self) -> None:
        for job in self._jobs:
            job.deliver()
        self._jobs = [job for job in self._jobs if job.running]

    def close(self) -> None:
        for job in self._jobs:
            job.cancel()
        for worker in self._workers:
            worker.close()
        self._thread.shutdown(wait=False)
