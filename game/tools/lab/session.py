"""What the lab's parts share: the open clip, its settings, the panes and the selected frames."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from game.core.jobs import ignore
from game.textures.drawn.gaits import Gaits, find_gaits
from game.textures.feel import Feel, feel_path
from game.textures.texture import Texture
from game.tools.lab.panes import Panes
from game.tools.lab.source import OpenClip
from game.tools.lab.tuning import Tuning
from game.tools.lab.work import warm_up
from game.window.editor import EditorScene


class Session:
    def __init__(self, scene: EditorScene, path: Path | None) -> None:
        self.scene, self.ui, self.app = scene, scene.ui, scene.app
        self.panes = Panes(self.app.seed)
        self.selection = range(0)
        self._worker = scene.jobs.worker()
        self._may_guess = False
        self._begin(path)
        if path is None:
            scene.jobs.start(warm_up, on_error=ignore, worker=self._worker)

    @property
    def feel(self) -> Feel:
        """The selected pane's."""
        return self.tuning.feels[self.panes.selected]

    @property
    def texture(self) -> Texture | None:
        return self.source.texture

    @property
    def frame(self) -> int:
        """The first that is selected."""
        return self.selection[0] if self.selection else 0

    @property
    def folder(self) -> Path:
        """Where file dialogs start: beside the clip."""
        return self.source.path.parent if self.source.path else Path.cwd()

    @property
    def actions(self) -> tuple[str, ...]:
        texture, gaits = self.source.texture, self.gaits()
        return gaits.actions if gaits else texture.actions if texture else ()

    def gaits(self, **choices: str | None) -> Gaits | None:
        """Of a drawn cycle, with the chosen tags or else with `choices`."""
        texture, chosen = self.source.texture, {"idle_tag": self.feel.idle_tag, "run_tag": self.feel.run_tag}
        return _gaits(texture, **(chosen | choices)) if texture and texture.kind == "cycle" else None

    def change(self, **changes: Any) -> None:
        self.tuning.change(self.panes.selected, **changes)

    def change_sheet(self, **changes: Any) -> None:
        self.change(sheet=replace(self.feel.sheet, **changes))

    def open(self, path: Path) -> None:
        self.close()
        self._begin(path)
        self.poll()

    def poll(self) -> None:
        self._guess_directions()
        source, feels = self.source, self.tuning.feels
        source.update(
            feels[0], paints=any(feel.transitions == "generated" for feel in feels[: self.panes.count])
        )
        self.panes.show(source.texture, source.generated, feels, self.app.look)
        if self.selection and self.selection[-1] >= len(source.texture or ()):
            self.selection = range(0)

    def update(self, dt_s: float) -> None:
        self.poll()
        self.tuning.update(dt_s)
        if self.tuning.settled:
            self.panes.remeasure(self.tuning.feels)
            # A correction that stops the clip from opening would stop `play` too.
            if not self.source.opening.running and not self.source.problem:
                self.save()

    def save(self) -> None:
        self.tuning.adopt(self.source.save(self.tuning.feels[0]))

    def keep_guess(self) -> None:
        self.source.guess = None
        self.save()

    def _guess_directions(self) -> None:
        source = self.source
        if not (self._may_guess and source.sheet) or source.opening.running:
            return
        self._may_guess, guess = False, source.sheet.guess
        if guess and not self.feel.sheet.cuts:
            guessed: dict[str, Any] = {"directions": guess.directions, "directions_in": guess.directions_in}
            self.change_sheet(**guessed)
            self.guessed = True
            source.guess = replace(source.saved, sheet=replace(source.saved.sheet, **guessed))

    def _begin(self, path: Path | None) -> None:
        if path:
            path = path.resolve() if path.name in ("", "..") else path.absolute()
        self.source = OpenClip(path, self._worker, self.scene)
        self.tuning = Tuning(self.source.saved)
        # A clip that has been tuned is left as it is, and only advised.
        self._may_guess = path is not None and not feel_path(path).exists()
        self.guessed = False  # its directions, just now
        self.selection = range(0)

    def close(self) -> None:
        if not self.source.problem:
            self.save()
        self.source.close()


@lru_cache(maxsize=4)
def _gaits(texture: Texture, idle_tag: str | None, run_tag: str | None) -> Gaits:
    return find_gaits(texture, Feel(idle_tag=idle_tag, run_tag=run_tag))
