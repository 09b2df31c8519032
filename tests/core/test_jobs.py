import multiprocessing
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pytest

from game.core.jobs import Jobs, give_up
from game.core.workers import JobFailed, Worker
from inference.support.errors import InputError
from tests.core import work
from tests.shared_data import ROOT

pytestmark = pytest.mark.windows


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


@pytest.fixture
def jobs():
    made = Jobs(give_up)
    yield made
    made.close()


def result(jobs, function, worker):
    results = []
    jobs.start(function, results.append, worker=worker).wait()
    jobs.deliver()
    return results.pop()


def test_large_arrays_progress_and_partial_results_arrive_in_order_and_once(jobs, worker):
    heard = []
    job = jobs.start(partial(work.ramp, 700_001), heard.append, on_partial=heard.append, worker=worker)
    job.wait()
    assert job.running and not heard
    jobs.deliver()
    jobs.deliver()
    early, (ramp, columns) = heard
    assert np.array_equal(ramp, np.arange(700_001)) and ramp.flags.writeable
    assert np.array_equal(columns, np.eye(3, 2))
    assert (job.fraction, job.text, early, jobs.busy) == (0.5, "half way", "early", False)


def test_bad_input_keeps_its_message_and_a_bug_is_named(jobs, worker):
    with pytest.raises(InputError, match="^hero.gif: cut off$"):
        result(jobs, work.refuse, worker)
    with pytest.raises(JobFailed, match="ZeroDivisionError"):
        result(jobs, work.divide_by_zero, worker)


def test_cancelled_jobs_stop_and_call_nobody_back_but_the_worker_keeps_its_state(jobs, worker):
    before = result(jobs, work.count_calls, worker)
    running = jobs.start(work.spin, pytest.fail, pytest.fail, pytest.fail, worker)
    eventually(lambda: running.partials)
    jobs.start(work.count_calls, pytest.fail, pytest.fail, worker=worker).cancel()
    running.cancel()
    assert result(jobs, work.count_calls, worker) == before + 1


def test_a_crash_is_reported_and_the_worker_restarts(jobs, worker):
    with pytest.raises(JobFailed, match="code 7"):
        result(jobs, work.die, worker)
    assert result(jobs, work.count_calls, worker) == 1


def test_no_screen_or_job_module_loads_cv2():
    script = (
        "import importlib, pkgutil, sys\n"
        "for package in 'ui window calibration games tools menu booth'.split():\n"
        "    for found in pkgutil.walk_packages([f'game/{package}'], f'game.{package}.'):\n"
        "        importlib.import_module(found.name)\n"
        "        assert 'cv2' not in sys.modules, found.name\n"
        "assert 'game.tools.inbetween_editor.work' in sys.modules"
    )
    ran = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


def test_closing_ends_a_jobs_process(jobs, tmp_path):
    job = jobs.start(partial(work.write_slowly, tmp_path / "out.txt"))
    [pid] = eventually(lambda: job.partials)
    jobs.close()
    assert not job.running
    eventually(lambda: pid not in [child.pid for child in multiprocessing.active_children()])
    if sys.platform != "win32":
        assert list(tmp_path.iterdir()) == []


def test_no_worker_outlives_a_killed_parent():
    script = (
        "import time; from game.core.jobs import Jobs; from tests.core import work\n"
        "job = Jobs(print).start(work.sleep)\n"
        "while not job.partials: time.sleep(0.01)\n"
        "print('started', flush=True); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline().strip() == b"started"
        parent.kill()
        # The worker shares the pipe, which therefore ends only when the worker has.
        assert parent.communicate(timeout=60)[0] == b""
