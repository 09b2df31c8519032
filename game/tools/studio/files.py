"""The studio's dealings with files: open, save, autosave, and the exports that run as jobs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from game.character.editor import Editor, new_project
from game.character.importing import SUFFIXES, is_project, open_project
from game.character.outputs import write_motion, write_painted, write_sprites
from game.character.paint_over import export_keys, painting_inputs
from game.character.project_file import load_project
from game.character.puppets.file import is_character
from game.clips.exports import export_paths
from game.clips.filming import Shot
from game.clips.images import IMAGE_SUFFIXES
from game.core.jobs import Job, Result
from game.tools.studio.casting import Casting, with_its_character
from game.tools.studio.keeper import Keeper
from game.ui.dialogs import confirm
from game.ui.file_dialog import ask_file
from game.window.editor import EditorScene
from inference.animation.keys import Project
from inference.gltf import MODEL_SUFFIXES, is_model
from inference.posing.anatomy.joint_map import map_paths
from inference.posing.export import MOTION_SUFFIXES
from inference.support.errors import InputError
from inference.support.outputs import guard_outputs


class Files:
    def __init__(
        self,
        scene: EditorScene,
        editor: Editor,
        saving: Keeper[Project],
        on_open: Callable[[], None],
        lab: Callable,
        casting: Casting,
    ) -> None:
        self._ui, self._app, self._editor, self.saving = scene.ui, scene.app, editor, saving
        self._scene, self._on_open, self._lab = scene, on_open, lab
        self.casting = casting
        self.shot = Shot()
        self.every = 4
        self.job = Job()
        self._folder = saving.path.parent if saving.path else Path.cwd()
        self._keys_folder: Path | None = None
        self._inputs: set[Path] = set()  # read by jobs: imported motion and pins, and painted keys

    @property
    def caption(self) -> str:
        name = self.saving.path.name if self.saving.path else "Untitled"
        return name + (" (edited)" if self.saving.unsaved(self._editor.project) else "")

    def new(self) -> None:
        self._begin(self.casting.character.adopt(new_project()), None)

    def ask_open(self) -> None:
        suffixes = (*SUFFIXES, *MODEL_SUFFIXES, *IMAGE_SUFFIXES)
        title = "Open a project, BVH, pins, a model, a drawing or a puppet"
        ask_file(self._ui, title, self.open, self._folder, suffixes=suffixes)

    def open(self, path: Path) -> None:
        """A project takes the place of this one; motion and pins join it; keys are painted; a drawing is rigged."""
        if path.is_dir():
            self._paint(path)
        elif is_model(path):
            self.casting.use_model(path)
            self._on_open()
        elif is_character(path):
            self._inputs.add(path)
            self.casting.rig(path)
        elif is_project(path):
            self._begin(load_project(path), path)
        else:
            self._inputs.update((path, *map_paths(path)))
            self._start(partial(open_project, path, self._editor.project.skeleton), self._join)
        self._folder = path.parent

    def save(self) -> None:
        if self.saving.path:
            self._save_to(self.saving.path)
        else:
            self.save_as()

    def save_as(self) -> None:
        name = self.saving.path.name if self.saving.path else "poses.json"
        self._ask_output("Save the project", name, (".json",), self._save_to)

    def export_motion(self, suffix: str) -> None:
        def write(path: Path, force: bool) -> None:
            project, character = self._editor.project, self.casting.character
            self._start(partial(write_motion, character, project, name, path, force), self._wrote)

        name, model = self._editor.name, self._editor.project.model
        suffixes = (suffix, *(other for other in MOTION_SUFFIXES if other not in (suffix, ".json")))
        title, stem = f"Export '{name}' as motion", name
        if model and suffix in MODEL_SUFFIXES:
            title, stem = "Export the model with every animation", f"{model.path.stem}-animated"
        self._ask_output(title, _file_name(stem) + suffix, suffixes, write)

    def bake(self) -> None:
        def write(path: Path, force: bool) -> None:
            project, character = self._editor.project, self.casting.character
            self._start(partial(write_sprites, character, project, self.shot, path, force), self._offer_lab)

        suffixes = (".json", ".gif", ".png", ".webp", ".mp4", ".tres")
        title = "Bake every animation to one sprite clip"
        self._ask_output(title, "sprites.json", suffixes, write, export_paths)

    def export_keys(self) -> None:
        def write(folder: Path) -> None:
            self._keys_folder = folder
            self._start(partial(export_keys, self._editor.project, self.shot, folder, self.every), wrote)

        def wrote(keys: list[Path]) -> None:
            self._app.notify(
                f"Paint over the {len(keys)} keys in {keys[0].parent}, then press Paint between", 10
            )

        start = self._folder / "keys"
        ask_file(self._ui, "Name a new folder for the key frames", write, start, save=True)

    def ask_paint(self) -> None:
        start = self._keys_folder or self._folder
        ask_file(self._ui, "The folder of painted keys", self._paint, start, folders=True)

    def change_shot(self, **changes: Any) -> None:
        self.shot = replace(self.shot, **changes)

    def _paint(self, folder: Path) -> None:
        self._keys_folder = folder
        self._inputs.update(painting_inputs(folder))
        self._start(partial(write_painted, folder), self._open_lab)

    def _begin(self, project: Project, path: Path | None) -> None:
        self.saving.leave(self._editor.project)
        self.saving.begin(project, path)
        self._editor.restart(with_its_character(self._app, project))
        self._on_open()

    def _join(self, opened: tuple[Project, str | None]) -> None:
        imported, warning = opened
        for name, animation in imported.animations.items():
            self._editor.bring_in(name, animation)
            self._app.notify(f"Imported {animation.frames} frames as {len(animation.keys)} keys")
        if warning:
            self._app.notify(warning, 20, error=True)
        self._on_open()

    def _save_to(self, path: Path, force: bool = True) -> None:
        if not force:
            guard_outputs([path], force)
        self.saving.save_or_ask(self._editor.project, path, self.save_as)

    def _ask_output(
        self,
        title: str,
        name: str,
        suffixes: tuple[str, ...],
        write: Callable[[Path, bool], None],
        paths_of: Callable[[Path], list[Path]] = lambda path: [path],
    ) -> None:
        def checked(path: Path) -> list[Path]:
            self._folder = path.parent
            if path.is_file() and is_project(path):
                if write == self._save_to:
                    return [path]
                raise InputError(f"{path.name} is a studio project; choose another name for the export")
            if path.suffix.lower() == ".json" and path.is_file() and is_character(path):
                raise InputError(f"{path.name} is a puppet; choose another name")
            return guard_outputs(paths_of(path), True, self._inputs | self.casting.files)

        self._scene.ask_output(title, self._folder / name, suffixes, write, checked)

    def _start(self, function: Callable[..., Result], on_done: Callable[[Result], object]) -> None:
        if self.job.running:
            raise InputError("Another job is running; wait for it, or cancel it")
        self.job = self._scene.jobs.start(function, on_done)

    def _wrote(self, path: Path) -> None:
        self._app.notify(f"Wrote {path}", 5)

    def _offer_lab(self, baked: tuple[Path, str]) -> None:
        path, set_aside = baked
        if set_aside:
            self._app.notify(set_aside, 20)
        if path.suffix.lower() == ".tres" or self._ui.modal:
            self._wrote(path)
        else:
            question = f"Wrote {path.name}. Steer it in the lab?"
            confirm(self._ui, question, lambda: self._open_lab(path), "Steer it", "Later")

    def _open_lab(self, path: Path) -> None:
        self._app.push(self._lab(self._app, path))


def _file_name(name: str) -> str:
    return "".join(letter if letter.isalnum() or letter in " -_" else "-" for letter in name)
