"""Runs jobs in the test's own process, to save their start-up."""

from concurrent.futures import Future
from unittest import mock

from game.core import workers


class _Pipe:
    """Takes what a job's function reports."""

    def __init__(self, report):
        self.report = report

    def send(self, message):
        if message[0] == "partial":
            self.report.partials.append(message[1])

    def recv(self):
        return False


def run(work, report, future):
    with mock.patch.object(workers, "_send", _Pipe.send):
        workers._settle(future, *workers._answer(_Pipe(report), work))
    return future


def submit_at_once(worker, work, report):
    """Takes the place of `Worker.submit`."""
    return run(work, report, Future())
