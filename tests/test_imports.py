"""The rules on which package may import which."""

import ast

import pytest

from tests.shared_data import ROOT

RULES = {
    "inference": {"pygame", "pygame_gui", "game", "assets"},
    "game/clips": {"pygame", "pygame_gui", "game.textures", "game.render", "game.scenes"},
    "game/textures": {"pygame", "pygame_gui", "game.render", "game.scenes"},
    "game/camera": {"pygame"},
    "game/booth": {"pygame"},
    "game": {"torch", "assets", "tests"},
    "inference/gaze": {"torch"},
    "inference/inbetween": {"torch"},
    "inference/posing": {"torch"},
    "assets": {"torch"},
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", RULES)
def test_a_package_keeps_to_its_imports(folder):
    files = sorted((ROOT / folder).rglob("*.py"))
    broken = [
        f"{path.relative_to(ROOT)} imports {name}"
        for path in files
        for name in imported(path)
        if any(f"{name}.".startswith(f"{banned}.") for banned in RULES[folder])
    ]
    assert files and not broken
