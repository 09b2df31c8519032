import runpy
import sys

import pytest

from game.textures.inbetweens.generated import Generated
from tests.shared_data import ROOT
from tests.textures import characters  # noqa: F401, loads cv2, so that analysis starts no process


@pytest.mark.parametrize("name", ["platformer", "top_down"])
def test_an_example_games_shadows_move(name, monkeypatch):
    monkeypatch.setattr(sys, "argv", [name, "--seconds", "0.5"])
    monkeypatch.setattr("pygame.quit", lambda: None)
    monkeypatch.setattr("game.textures.inbetweens.baking.baked_before", lambda *_: Generated())
    game = runpy.run_path(str(ROOT / "docs" / "examples" / f"{name}.py"))
    assert all(any(shadow.velocity) for shadow in game["shadows"])
