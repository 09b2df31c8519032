import multiprocessing
import subprocess
import sys
import time

import numpy as np
import pytest

from game.core.jobs import JobFailed, Worker, start_job
from inference.support.errors import InputError
from tests.shared_data import ROOT

pytestmark = pytest.mark.windows
WORK = "tests.core.work:"


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


@pytest.fixture(scope="module")
def worker():
    shared = Worker()
    yield shared
    shared.close()


def test_large_arrays_progress_and_partial_results_arrive(worker):
    job = worker.submit(WORK + "ramp", 700_001)
    ramp, columns = job.result()
    assert np.array_equal(ramp, np.arange(700_001)) and ramp.flags.writeable
    assert np.array_equal(columns, np.eye(3, 2))
    assert (job.fraction, job.text, job.take(), job.take()) == (1, "half way", ["early"], [])


def test_bad_input_keeps_its_message_and_a_bug_is_named(worker):
    with pytest.raises(InputError, match="^hero.gif: cut off$"):
        worker.submit(WORK + "refuse").result()
    with pytest.raises(JobFailed, match="ZeroDivisionError"):
        worker.submit(WORK + "divide_by_zero").result()


def test_latest_stops_earlier_requests_but_keeps_the_workers_state(worker):
    before = worker.submit(WORK + "count_calls").result()
    running = worker.submit(WORK + "spin")
    eventually(running.take)
    queued = worker.submit(WORK + "count_calls")
    assert worker.latest(WORK + "count_calls").result() == before + 1
    assert running.cancelled and queued.cancelled


def test_a_crash_is_reported_and_the_worker_restarts(worker):
    with pytest.raises(JobFailed, match="code 7"):
        worker.submit(WORK + "die").result()
    assert worker.submit(WORK + "count_calls").result() == 1


def test_cancelling_a_job_ends_its_process(tmp_path):
    job = start_job(WORK + "write_slowly", tmp_path / "out.txt")
    [pid] = eventually(job.take)
    job.cancel()
    assert job.done
    eventually(lambda: pid not in [child.pid for child in multiprocessing.active_children()])
    if sys.platform != "win32":
        assert list(tmp_path.iterdir()) == []


def test_no_worker_outlives_a_killed_parent():
    script = (
        "import time; from game.core.jobs import start_job\n"
        f"job = start_job('{WORK}sleep')\n"
        "while not job.take(): time.sleep(0.01)\n"
        "print('started', flush=True); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline().strip() == b"started"
        parent.kill()
        # The worker shares the pipe, which therefore ends only when the worker has.
        assert parent.communicate(timeout=60)[0] == b""
