"""Opens the designers' tools, and tells each how to open the next. Each is imported when it is chosen."""

from pathlib import Path
from typing import TYPE_CHECKING

from game.window import App, Scene

if TYPE_CHECKING:
    from game.character.character import Character
    from inference.puppet.marionette import Marionette
    from inference.puppet.puppet import Puppet


def lab(app: App, path: Path | None = None) -> Scene:
    from game.tools.inbetween_editor.scene import InbetweenEditorScene
    from game.tools.lab import LabScene

    return LabScene(app, path, InbetweenEditorScene)


def studio(app: App, path: Path | None = None, character: "Character | Marionette | None" = None) -> Scene:
    from game.character.opening import character_of
    from game.tools.studio import StudioScene

    return StudioScene(app, path, lab, character_of(character) if character else None)


def rig_editor(app: App, path: Path | None = None, puppet: "Puppet | None" = None) -> Scene:
    from game.tools.studio.rig.scene import RigScene

    return RigScene(app, lambda character: app.replace(studio(app, None, character)), path, puppet)
