"""Which character a file, a puppet or a project stands for."""

from collections.abc import Sequence
from pathlib import Path

from game.character.character import Character
from game.character.heroine import HEROINE
from game.character.model import ModelCharacter
from game.character.puppets.character import PuppetCharacter
from game.character.puppets.file import open_character
from inference.animation.keys import ModelChoice, Project
from inference.gltf import is_model
from inference.puppet.marionette import Marionette


def load_character(path: Path, hidden: Sequence[str] = ()) -> Character:
    if is_model(path):
        return ModelCharacter(ModelChoice(path, tuple(hidden)))
    return PuppetCharacter(open_character(path))


def character_of(lead: Character | Marionette | None) -> Character:
    if isinstance(lead, Marionette):
        return PuppetCharacter(lead)
    return lead or HEROINE


def character_in(project: Project) -> Character:
    """The model that it was made on, or else the heroine."""
    return ModelCharacter(project.model) if project.model else HEROINE
