"""Exports from the lab. They run in a worker, and ask before they replace anything."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from game.clips.exports import FORMATS, check_outputs
from game.clips.formats.folder import FRAMES_LAYOUT
from game.core.jobs import Job
from game.textures.exporting import TUNED_SUFFIXES, ExportOrder
from game.textures.feel import feel_path
from game.tools.lab import work
from game.tools.lab.session import Session
from game.tools.lab.wording import span
from game.ui.containers import Row
from game.ui.file_dialog import ask_file
from game.ui.widget import Widget
from game.ui.widgets import Button, Choice, JobProgress, Label, Toggle, attribute
from inference.support.errors import InputError
from inference.support.outputs import guard_outputs

_FORMATS = {
    "sheet": ("Sheet + JSON", "One packed PNG with Aseprite-style JSON. Keeps pixels, timing and tags."),
    "scene": ("Godot scene", "A Godot 4 scene that follows a target as this pane does, with your values."),
    "godot": ("Godot frames", "A Godot 4 SpriteFrames resource and its sheet. Each tag is an animation."),
    "folder": ("PNG folder", "Numbered frames, with timing and tags in frames.json."),
    "gif": ("GIF", "255 colours a frame, and no soft edges."),
    "apng": ("APNG", "Keeps pixels, timing and tags."),
    "webp": ("WebP", "Keeps pixels, timing and tags, and is smaller than APNG."),
    "mp4": ("MP4", "H.264 video. What is transparent becomes white."),
    "webm": ("WebM", "VP9 video with transparency."),
    "graph": (
        "Graph JSON",
        "Each frame's velocity and where it may go next, and every value that you tuned.",
    ),
}
_NAME_ENDINGS = {"sheet": "sheet", "godot": "godot", "folder": "frames", "apng": "animated"}
_COLUMNS = 3
_SELECTION = ("selection",)  # no tag can equal it


class ExportPage:
    def __init__(self, session: Session) -> None:
        self.job = Job()
        self.format = "sheet"
        self.frames: object = None
        self.loop = False
        self.cut_out = False
        self._session = session
        self._folder: Path | None = None

    def widgets(self) -> list[Widget]:
        def picker(format: str) -> Button:
            choose = partial(setattr, self, "format", format)
            return Button(_FORMATS[format][0], choose, size=14, selected=lambda: self.format == format)

        buttons = [picker(format) for format in _FORMATS]
        options = [
            Choice("Frames", self._frame_choices, self._chosen_frames, partial(setattr, self, "frames")),
            Toggle("Only the best seamless loop", **attribute(self, "loop")),
            Toggle("The subject, cut out and centred", **attribute(self, "cut_out")),
        ]
        export = Button("Export…", self.ask, primary=True, enabled=lambda: self._session.texture)
        return [
            *(Row(*buttons[at : at + _COLUMNS]) for at in range(0, len(buttons), _COLUMNS)),
            *(option.enabled_if(lambda: self.format not in TUNED_SUFFIXES) for option in options),
            export.shown_if(lambda: not self.job.running),
            JobProgress(lambda: self.job),
            Button("Cancel", lambda: self.job.cancel()).shown_if(lambda: self.job.running),
            Label(lambda: _FORMATS[self.format][1], 14),
        ]

    def ask(self) -> None:
        texture = self._session.texture
        if texture is None or self.job.running:
            return
        start = (self._folder or self._session.folder) / self._proposed_name(texture.name)
        title = f"Export as {_FORMATS[self.format][0]}"
        ask_file(self._session.ui, title, self.export_to, start, save=True, suffixes=(self._suffix,))

    def export_to(self, path: Path) -> None:
        source = self._session.source
        if source.texture is None:
            return
        if source.growing:
            raise InputError(f"{source.name} is still being cut out. Export it when that is done")
        if not path.name.lower().endswith(FORMATS.get(self.format) or Path(f"a{self._suffix}").suffix):
            path = path.with_name(path.name + self._suffix)
        frames = self._chosen_frames()
        chosen = (
            self._session.selection if frames is _SELECTION else frames if isinstance(frames, str) else None
        )
        order = ExportOrder(path, self.format, chosen, self.loop, self.cut_out)
        if source.clip:
            check_outputs(source.clip, order.paths, force=True)
        settings = [feel_path(source.path)] if source.path else []
        in_the_way = guard_outputs(order.paths, True, settings, FRAMES_LAYOUT)
        self._session.scene.replacing(
            path, in_the_way, lambda force: self._start(replace(order, force=force))
        )

    @property
    def _suffix(self) -> str:
        return TUNED_SUFFIXES.get(self.format) or FORMATS[self.format][0]

    def _proposed_name(self, stem: str) -> str:
        """Never the clip's own name, nor that of another format's sheet."""
        if self.format in TUNED_SUFFIXES:
            return stem + self._suffix
        frames, source = self._chosen_frames(), self._session.source.path
        if frames is _SELECTION:
            frames = f"{self._session.selection[0]}-{self._session.selection[-1]}"
        parts = [re.sub(r"\W", "-", str(part)) for part in (frames, self.loop and "loop") if part]
        own = not parts and source is not None and source.suffix.lower() == self._suffix
        ending = _NAME_ENDINGS.get(self.format) or ("export" if own else "")
        return "-".join(filter(None, (stem, *parts, ending))) + self._suffix

    def _frame_choices(self) -> dict[object, str]:
        texture, selection = self._session.texture, self._session.selection
        choices: dict[object, str] = {None: "All"}
        if len(selection) > 1:
            choices[_SELECTION] = span(selection).capitalize()
        return choices | {name: name for name in (texture.tags if texture else ())}

    def _chosen_frames(self) -> object:
        return self.frames if self.frames in self._frame_choices() else None

    def _start(self, order: ExportOrder) -> None:
        source = self._session.source
        texture = source.texture if order.needs_texture(self._session.feel) or not source.clip else None
        self._folder = order.path.parent
        export = partial(work.export, source.clip, texture, self._session.feel, order)
        self.job = self._session.scene.jobs.start(export, self._tell)

    def _tell(self, outcome: tuple[str, str]) -> None:
        wrote, set_aside = outcome
        self._session.app.notify(wrote, 6)
        if set_aside:
            self._session.app.notify(set_aside, 20)
