"""The loop that runs between visitors: koi and drawings under the booth's title, then How it works."""

import logging
import math
from functools import lru_cache
from pathlib import Path

import numpy as np
import pygame
from PIL import Image, ImageOps

from game.booth.config import BoothConfig
from game.booth.records import Records
from game.booth.screens import board
from game.booth.screens.gallery import Gallery
from game.booth.visitor import Doorway
from game.core.easing import ease_in_out
from game.games.hud import draw_badge
from game.pointer.gaze import GazePointer
from game.render.canvas import Canvas
from game.render.palette import POND
from game.render.shapes import rounded, shadow
from game.render.surfaces import to_surface
from game.tools.explain.explainer import Explainer
from game.tools.explain.scene import watch_closely
from game.ui.emblem import emblem
from game.ui.tiles import stage_point
from game.window import App, Scene
from inference.gaze.sight import Trouble

# Where the eye goes, in design units: clear of the title, the invitation and the leaderboard.
_ROUTE = ((200, 330), (680, 470), (330, 520), (640, 320), (150, 480))
_STAY_S, _DART_S = 4.5, 0.5
_BOARD_S, _POND_S, _EXPLAINING_S = 7.0, 30.0, 15.0
_NAMED = 3  # the newest drawings carry their makers' nicknames
# A logo is given a light backing if this share of it is darker than this, out of 255.
_DARK_SHARE, _DARK = 0.3, 90
_LOGO_SIZE = (420, 110)


class AttractScene(Scene):
    calibrates = True
    shows_status = False
    gaze_steers = False

    def __init__(
        self,
        app: App,
        config: BoothConfig,
        records: Records,
        gallery: Gallery,
        gaze: GazePointer,
        doorway: Doorway,
    ) -> None:
        super().__init__(app)
        self.title = config.title
        self._config, self._records, self._pond = config, records, gallery.pond
        self._gallery, self._age_s = gallery, 0.0
        self._explainer: Explainer | None = None
        self._gaze, self._doorway = gaze, doorway

    def layout(self) -> None:
        if self._pond:
            self._pond.layout()

    @property
    def explaining(self) -> bool:
        works = self._pond is not None and not self._gaze.fault
        return works and self._age_s % (_POND_S + _EXPLAINING_S) > _POND_S

    def update(self, dt_s: float) -> None:
        app, explained = self.app, self.explaining
        self._age_s += dt_s
        if self.explaining != explained:
            app.chrome.begin_fade()
        app.pointer.move_to(self._eye)
        if self.explaining:
            self._explainer = self._explainer or Explainer(app, self.jobs)
            close_up, point = watch_closely(self._gaze), self._gaze.point
            self._explainer.update(app.display.from_screen(point) if point else self._eye, close_up, dt_s)
            self._gallery.ripple_on(dt_s)
        elif self._pond:
            self._pond.update(dt_s)

    def draw(self, canvas: Canvas) -> None:
        if self._explainer and self.explaining:
            self._explainer.draw(canvas)
            return
        look, drawings = self.app.look, self._gallery.drawings
        if self._pond:
            self._pond.draw(canvas)
            for newcomer in drawings[-_NAMED:]:
                tag = pygame.Rect(0, 0, look.text_width(newcomer.name, 17, True) + look.px(20), look.px(28))
                tag.midbottom = self._pond.view.to_px(newcomer.top)
                look.panel(canvas, tag, "deep", 14, 200)
                look.text(canvas, newcomer.name, tag.center, 17, "gold", "center", True)
            draw_badge(canvas, look, "eye", self._eye, 30, "gold")
        else:
            look.backdrop(canvas)
        self._draw_title(canvas)
        played = [game for game in dict.fromkeys(self._config.games) if self._records.leaders(game)]
        # The leaders would hide drawings, so they get the end of the pond's time.
        if played and not (drawings and self._age_s % (_POND_S + _EXPLAINING_S) < _POND_S - _BOARD_S):
            game = played[int(self.app.time_s / _BOARD_S) % len(played)]
            place = self._at(850, 215 if self._config.gallery else 275)
            board.draw_board(canvas, look, place, game, self._records.leaders(game))
        words = self._invitation
        size = 20 if self._gaze.fault else 24 if self._config.gallery else 32
        pill = pygame.Rect(0, 0, look.text_width(words, size, True) + look.px(72), look.px(size + 36))
        pill.center = self._at(640, 162 if self._config.gallery else 636)
        look.panel(canvas, pill, "deep", 34, 225, "bad" if self._gaze.fault else "gold")
        look.text(canvas, words, pill.center, size, anchor="center", bold=True)

    @property
    def _invitation(self) -> str:
        sight = self._gaze.sight
        if self._gaze.fault:
            return self._gaze.fault.value
        if sight and sight.trouble in (Trouble.TOO_DARK, Trouble.EYES_HIDDEN):
            return sight.advice or ""
        if self._doorway.onlooker(self._gaze.latest):
            return "Yes, you! Come closer to play"
        return "Come close and look at the screen" + (
            ", or hold up a drawing" if self._config.drawings else ""
        )

    @property
    def _eye(self) -> tuple[int, int]:
        leg, along_s = divmod(self.app.time_s, _STAY_S)
        start, end = (pygame.Vector2(_ROUTE[(int(leg) + n) % len(_ROUTE)]) for n in (0, 1))
        darted = 1 if self.app.settings.reduced_motion else ease_in_out(along_s / _DART_S)
        return self._at(*start.lerp(end, darted))

    def _draw_title(self, canvas: Canvas) -> None:
        """A gallery needs the room, so there it is smaller."""
        look, share = self.app.look, 0.55 if self._config.gallery else 1
        shade = shadow((look.px(1100 * share), look.px(340 * share)), look.palette.deep)
        canvas.draw(shade, self._at(640, 140 * share), "center")
        room_px = look.px(_LOGO_SIZE[0] * share), look.px(_LOGO_SIZE[1] * share)
        mark = (self._config.logo and _logo(self._config.logo, room_px)) or emblem(room_px[1])
        canvas.draw(mark, self._at(640, 78 * share), "center")
        size = min(68 * share, math.floor(68 * look.px(1150) / max(1, look.text_width(self.title, 68, True))))
        look.text(
            canvas, self.title, self._at(640, 190 * share), size, anchor="center", bold=True, shadow=True
        )

    def _at(self, x: float, y: float) -> tuple[int, int]:
        return stage_point(self.app.look, self.app.size, x, y)


@lru_cache(maxsize=2)
def _logo(path: Path, room_px: tuple[int, int]) -> pygame.Surface | None:
    try:
        with Image.open(path) as picture:
            fitted = ImageOps.contain(ImageOps.exif_transpose(picture).convert("RGBA"), room_px)
    except (OSError, ValueError) as error:
        logging.getLogger("gazeling").warning("The logo cannot be shown: %s", error)
        return None
    grey, alpha = np.moveaxis(np.asarray(fitted.convert("LA"), float), 2, 0)
    if alpha.min() > 0 or alpha[grey < _DARK].sum() < _DARK_SHARE * alpha.sum():
        return to_surface(fitted)
    margin_px = room_px[1] // 7
    size = fitted.width + 2 * margin_px, fitted.height + 2 * margin_px
    backed = rounded(size, margin_px, POND.text, 255, None, 0).copy()
    backed.blit(to_surface(fitted), (margin_px, margin_px))
    return backed
