import pytest

from inference.posing import Poser


@pytest.fixture(scope="session")
def poser():
    return Poser()
