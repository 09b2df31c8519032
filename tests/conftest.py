import os

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    """Keeps every test away from the real user's settings and cache."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("GAZELING_HOME", str(home))
    return home
