import os
import subprocess
import sys

from inference.support.folders import ASSETS


def test_a_users_own_game_and_assets_folders_import_beside_ours(tmp_path):
    for name in ("game/player.py", "assets/loader.py"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(f"NAME = {name!r}")
    (tmp_path / "run.py").write_text(
        "import assets.loader, game.player\n"
        "from game.clips import load_clip\n"
        "print(game.player.NAME, assets.loader.NAME, load_clip.__name__)"
    )
    environment = {**os.environ, "PYTHONPATH": str(ASSETS.parent)}
    ran = subprocess.run(
        [sys.executable, tmp_path / "run.py"], env=environment, capture_output=True, text=True
    )
    assert ran.stdout.split() == ["game/player.py", "assets/loader.py", "load_clip"], ran.stderr
