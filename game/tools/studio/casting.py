"""Who is posed in the studio: the heroine, a model, or a puppet from the rig editor."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from game.character.character import Character
from game.character.editor import Editor, is_untouched
from game.character.heroine import HEROINE
from game.character.model import ModelCharacter
from game.character.opening import character_in
from game.character.puppets.character import PuppetCharacter
from game.tools.studio.rig.scene import RigScene
from game.ui.dialogs import Card, choose
from game.ui.file_dialog import ask_file
from game.ui.widgets import Button, Toggle
from game.window import App, Scene
from inference.animation.keys import ModelChoice, Project
from inference.gltf import MODEL_SUFFIXES
from inference.puppet.marionette import Marionette
from inference.puppet.puppet import Puppet
from inference.support.errors import InputError


class Casting:
    """A model belongs to the project, so undo brings back the one before. A puppet only stands in."""

    def __init__(self, scene: Scene, editor: Editor, stand_in: Character | None) -> None:
        self._ui, self._app, self._editor = scene.ui, scene.app, editor
        self._stand_in = stand_in if stand_in and not stand_in.model else HEROINE
        self._cast: Character = HEROINE

    @property
    def character(self) -> Character:
        project = self._editor.project
        if project.model and project.model != self._cast.model:
            self._cast = character_in(project)
        return self._cast if project.model else self._stand_in

    @property
    def files(self) -> set[Path]:
        """Those that the model is read from."""
        return set(self.character.figure.files) if isinstance(self.character, ModelCharacter) else set()

    def ask(self) -> None:
        answers: dict[str, Callable[[], object]] = {}
        if isinstance(self.character, PuppetCharacter):
            answers["Mend this puppet's rig"] = partial(self.rig, puppet=self.character.marionette.puppet)
        answers |= {
            "A drawing": self.rig,
            "A 3-D model": self._ask_model,
            "The heroine": partial(self.use, HEROINE),
        }
        choose(self._ui, "Who is posed?", answers)

    def rig(self, path: Path | None = None, puppet: Puppet | None = None) -> None:
        self._app.push(RigScene(self._app, self._use_puppet, path, puppet))

    def use_model(self, path: Path) -> None:
        self.use(ModelCharacter(ModelChoice(path)))

    def use(self, character: Character) -> None:
        """The project is fitted to it. If nothing has been posed yet, a model starts with its own animations."""
        project = self._editor.project
        adopted = (
            character.project_of() if character.model and is_untouched(project) else character.adopt(project)
        )
        if adopted is not project:
            name = None if self._editor.name in adopted.animations else next(iter(adopted.animations))
            self._editor.edit(adopted, name=name)
        self._stand_in = HEROINE if character.model else character

    def ask_parts(self) -> None:
        def switch(part: str) -> Toggle:
            return Toggle(part, lambda: self.character.parts[part], partial(self._show_part, part))

        done = Button("Done", lambda: card.dismiss(), primary=True)
        card = self._ui.dialog = Card(
            self._ui, "Which parts are shown?", done, *map(switch, self.character.parts), focus=done
        )

    def _show_part(self, part: str, shown: bool) -> None:
        model = self._editor.project.model
        assert model
        hidden = tuple(sorted(set(model.hidden) - {part} if shown else {*model.hidden, part}))
        self.use(ModelCharacter(replace(model, hidden=hidden)))

    def _ask_model(self) -> None:
        ask_file(self._ui, "A glTF or VRM model", self.use_model, Path.cwd(), suffixes=MODEL_SUFFIXES)

    def _use_puppet(self, marionette: Marionette) -> None:
        self.use(PuppetCharacter(marionette))
        self._app.pop()


def with_its_character(app: App, project: Project, chosen: Character | None = None) -> Project:
    """Fitted to whoever will be posed. If the model that it was made on cannot be opened, that is the heroine."""
    if chosen:
        return chosen.adopt(project)
    try:
        return character_in(project).adopt(project)
    except InputError as error:
        app.notify(
            f"{error}. The heroine takes its place; drop the model here to go back to it", 20, error=True
        )
        return HEROINE.adopt(project)
