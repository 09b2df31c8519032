"""The screen around a game: loading, a round, the pause and the ending."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pygame

from game.core.easing import ease_out
from game.games.catalogue import GAMES, LISTINGS, open_game
from game.games.game import FieldView, Game, Lead
from game.games.hud import Hud, Tally
from game.games.look_log import LookLog
from game.games.lure import catch_radii
from game.games.pursuit import Pursuit
from game.games.report import ReportScene
from game.games.rules import GAZE_ERROR, ROUND_S, Moment, Point, Round, Terms
from game.games.scores import best_scores, ranked, record_score
from game.pointer.source import EXACT, Miss
from game.render.canvas import Canvas
from game.render.software import SoftwareCanvas
from game.ui.icons import draw_icon
from game.ui.tiles import Tile, place_columns, stage_point
from game.window import App, Scene

_AWAY_S = 0.5  # longer than any blink
_LARGEST_ERROR = Miss(130, 130)  # beyond this a catch covers so much that the game would play itself
_VEIL_S = 0.4
_READING_S = 2.0  # a gaze that is taking in the score chooses nothing
NOT_STEERED = "The point did not follow the game, so this round is not ranked"


@dataclass(frozen=True)
class Result:
    name: str
    score: int
    looks: np.ndarray  # (N, 2) fractions of the window
    summary: str
    steered: bool  # False for a booth's round that played itself, which its leaderboard does not take
    device: str  # that steered most of it


class GameScene(Scene):
    """With `on_finish` it is a booth's round: on the usual terms, judged, and with no menus or best scores."""

    keys = (("Mouse, touch, gaze", "Lead the way"), ("P, Space, Esc", "Pause"), ("R", "Start again"))
    help_pauses = True

    def __init__(
        self,
        app: App,
        name: str,
        lead: Lead = None,
        seconds: float = ROUND_S,
        on_finish: Callable[[Result], object] | None = None,
        game: Game | None = None,
        menu: Callable[[App], Scene] | None = None,
    ) -> None:
        super().__init__(app)
        self.name, self.title = name, LISTINGS[name].title
        self.seeks_prizes = name in GAMES
        self._menu = menu  # where to go from a game that was the first screen
        self.round: Round | None = None
        self.paused = self._choosing_level = False
        self.result: Result | None = None
        self._seconds, self._on_finish = seconds, on_finish
        self._view = FieldView(app.size)
        self._away_s = self._stopped_s = 0.0
        self._best: list[int] = []
        self._new_best = False
        self._owns_game = on_finish is None or game is None  # a booth keeps its games loaded
        self.game = game or open_game(name, lead)
        if getattr(self.game, "app", None) is not app:
            self.game.load(app)

    @property
    def ready(self) -> bool:
        return self.round is not None

    @property
    def state(self) -> str:
        return self.name

    def prizes_px(self) -> list[Point]:
        prizes = self.round.prizes() if self.round and (self.in_play or self._on_finish) else ()
        return [self._view.to_px(tuple(prize)) for prize in prizes]

    def last_frame(self) -> pygame.Surface:
        """The game's own picture, with nothing over it."""
        frame = pygame.Surface(self.app.size)
        self.game.draw(SoftwareCanvas(frame), self.round)
        return frame

    def prepare(self) -> None:
        if self.game.ready:
            self.game.layout(self._view)
            self.start()

    def start(self) -> None:
        if self.game.recast():
            self.game.layout(self._view)
        pointer = self.app.pointer
        error = GAZE_ERROR if self.app.options.input == "gaze" else EXACT  # the camera may still be opening
        if pointer.gaze_error_px:
            error = pointer.gaze_error_px.scaled(1 / self._view.scale)
        error = Miss(*map(min, error, _LARGEST_ERROR))
        terms, own = Terms(self._seconds, error, int(self.app.rng.integers(2**31))), self.app.settings
        if not self._on_finish:
            terms = replace(terms, relaxed=own.relaxed, size=own.target_size, speed=own.target_speed)
        if terms.relaxed or not self.game.timed:
            terms = replace(terms, seconds=math.inf)
        self._terms, self.round = terms, self.game.new_round(terms)
        self.result, self._hud = None, Hud(self.app, terms.seconds, self.game.score_icon)
        self._devices: Counter[str] = Counter()
        self.pursuit = Pursuit(error, self.game.across_only)
        error = error._replace(down=math.inf) if self.game.across_only else error
        self.looks = LookLog(catch_radii(error, terms.size))
        self._set_paused(False)
        self.app.sound.play("start")

    def layout(self) -> None:
        self._view = FieldView(self.app.size)
        if self.round:
            self.game.layout(self._view)
        self._offer()

    def resume(self) -> None:
        self._offer()

    def handle(self, event: pygame.Event) -> bool:
        if event.type != pygame.KEYDOWN or self.round is None or self._on_finish:
            return False
        if event.key == pygame.K_r:
            self._again()
        elif event.key in (pygame.K_p, pygame.K_SPACE) and not self.result:
            self._set_paused(not self.paused)
        else:
            return False
        return True

    def back(self) -> None:
        if self.round and not (self.paused or self.result or self._on_finish):
            self._set_paused(True)
        else:
            self.app.pop()

    def update(self, dt_s: float) -> None:
        assert self.round
        pointer = self.app.pointer
        self._away_s = self._away_s + dt_s if pointer.away and not self.game.heeds_shut_eyes else 0.0
        if self.result or self.paused:
            self._stopped_s += dt_s
            if self.result:
                self._tally.update(dt_s)
            if self.paused and self._on_finish and not pointer.away:
                self._set_paused(False)
        elif self._away_s > _AWAY_S:
            self._set_paused(True)
        else:
            self._play(self.round, dt_s)

    def _play(self, playing: Round, dt_s: float) -> None:
        app, position = self.app, self.app.pointer.position
        point = self._view.to_field(position) if position else None
        if self._on_finish:
            self.pursuit.note(point, playing.prizes(), playing.time_s)
        moments = playing.step(point, dt_s)
        self.looks.note(playing.time_s, point, playing.prizes(), moments)
        self.game.update(playing, moments, dt_s)
        for moment in moments:
            self._hud.celebrate(moment, self._view)
            self._confirm_catch(moment)
        lesson = playing.aim() if self._hud.stuck else self.game.lesson(playing)
        self._hud.update(playing.score, playing.time_s, lesson, dt_s)
        if position:
            self._devices[app.pointer.device] += 1
        if playing.over:
            self._finish(playing)

    def _confirm_catch(self, moment: Moment) -> None:
        pointer, view = self.app.pointer, self._view
        if moment.aimed and moment.kind in ("catch", "pop"):
            off = np.subtract(view.to_field(pointer.last), moment.position)
            if math.hypot(*off / catch_radii(pointer.error_px.scaled(1 / view.scale))) < 1:
                pointer.confirm(view.to_px(moment.position))

    def _finish(self, playing: Round) -> None:
        app, score = self.app, int(playing.score)
        device = max(self._devices, key=self._devices.__getitem__, default=app.pointer.device)
        # A mouse or a key does not move by itself, as a camera's point does.
        steered = self.pursuit.steered if device in ("gaze", "head") else self.pursuit.moved
        steered = steered or not self._on_finish
        summary = self.game.summary(playing) if steered else NOT_STEERED
        looks = self._view.to_px(self.looks.points) / app.size
        self.result = Result(self.name, score, looks, summary, steered, device)
        won = steered and score > 0
        app.sound.play("win" if won or self._terms.relaxed else "lose")
        self._tally = Tally(app, score, won, (640, 196))
        if self._on_finish:
            self._on_finish(self.result)
            return
        self._best, self._new_best = [], False
        usual = (self._terms.seconds, self._terms.size, self._terms.speed) == (ROUND_S, 1, 1)
        if usual and playing.over and not app.pointer.replay:
            self._keep_score(score, device)
        self._set_paused(False)
        self.ui.reset(settle_s=_READING_S)

    def _keep_score(self, score: int, device: str) -> None:
        before = best_scores(self.name, device)
        self._best, self._new_best = ranked(before, score), bool(before) and score > before[0]
        try:
            record_score(self.name, device, score)
        except OSError as error:
            self.app.notify(f"The score could not be saved: {error.strerror}", error=True)

    def _set_paused(self, paused: bool, choosing_level: bool = False) -> None:
        self.paused, self._choosing_level, self._stopped_s, self._away_s = paused, choosing_level, 0.0, 0.0
        self.ui.reset()
        self._offer()

    def _offer(self) -> None:
        """Shows the buttons that suit the moment."""
        app, pointer, playing = self.app, self.app.pointer, self.round
        self.keys_steer = not (self.paused or self.result)
        self.in_play = self.keys_steer and playing is not None
        self.exit_tile = playing is None
        self.ui.clear()
        if self._on_finish or playing is None or self.in_play:
            return
        again, leave = Tile("again", "Start again", self._again), Tile("menu", "Menu", self._leave)
        if self.paused:  # a returning gaze lands in the middle, so the harmless choice goes there
            first = Tile("play", "Carry on", lambda: self._set_paused(False), primary=True)
            second = Tile("target", "Recentre", self._recentre) if pointer.camera_device else again
            finish = Tile("flag", "Finish", lambda: self._finish(playing), "See how it went")
            levels = Tile("river", "Levels", lambda: self._set_paused(True, True), "Choose one, or finish")
            tiles = [Tile("moon", "Rest", app.chrome.corners.rest), second, first, finish, leave]
            if self._choosing_level:
                tiles = [finish, self._level_tile("minus", "Earlier", -1), first]
                tiles += [self._level_tile("plus", "Later", 1), leave]
            elif self.game.reached:
                tiles[3] = levels
        else:
            first = Tile("again", "Play again", self._again, primary=True)
            tiles = [Tile("eye", "Where you looked", self._report), first, leave]
            if pointer.device == "gaze" and pointer.error_px.down > _LARGEST_ERROR.down * self._view.scale:
                tiles.insert(0, Tile("head", "Use your head", self._use_head, "Point with your nose"))
        is_tall = self.paused and not self._choosing_level
        place_columns(tiles, app.look, app.size, *((230, 660) if is_tall else (440, 700)))
        self.ui.widgets = list(tiles)
        self.ui.set_focus(first, by_keys=pointer.device in ("mouse", "keys", "gamepad"))

    def _level_tile(self, icon: str, title: str, step: int) -> Tile:
        def go() -> None:
            self.app.chrome.begin_fade()
            self.game.level += step
            self.round = self.game.new_round(self._terms)

        tile = Tile(icon, title, go)
        tile.repeats, tile.enabled = True, lambda: 1 <= self.game.level + step <= self.game.reached
        return tile

    def _report(self) -> None:
        self.app.push(ReportScene(self.app, self.title, self.looks, self.last_frame()))

    def _again(self) -> None:
        self.app.chrome.begin_fade()
        self.start()

    def _recentre(self) -> None:
        from game.calibration import RecentreScene

        self.app.push(RecentreScene(self.app))

    def _use_head(self) -> None:
        from game.calibration import steer_by

        steer_by(self.app, "head")

    def _leave(self) -> None:
        if self._menu:
            self.app.replace(self._menu(self.app))
        else:
            self.app.pop()

    def draw(self, canvas: Canvas) -> None:
        look = self.app.look
        if self.round is None:
            self.app.backdrop(canvas)
            draw_icon(canvas, look, LISTINGS[self.name].icon, self._at(640, 230), 48, "accent")
            fraction, text = self.game.progress
            look.waiting(canvas, text or LISTINGS[self.name].goal, fraction)
            return
        self.game.draw(canvas, self.round)
        if not (self.result or self._choosing_level):
            self._hud.draw(canvas, self._view)
        if self._choosing_level:
            look.dim(canvas, 0.3)
            words = f"Level {self.game.level}"
            look.text(canvas, words, self._at(640, 130), 64, anchor="center", bold=True, shadow=True)
        elif self.paused or (self.result and not self._on_finish):
            look.dim(canvas, (0.9 if look.high_contrast else 0.68) * ease_out(self._stopped_s / _VEIL_S))
            if self.result:
                self._draw_ending(canvas, self.result)
            else:
                look.text(canvas, "Paused", self._at(640, 150), 64, anchor="center", bold=True)
                if self._on_finish:
                    draw_icon(canvas, look, "eye", self._at(640, 360), 56, "gold")
                    look.text(canvas, "Look here to carry on", self._at(640, 450), 26, "muted", "center")

    def _draw_ending(self, canvas: Canvas, result: Result) -> None:
        look = self.app.look
        self._tally.draw(canvas, 128)
        heading = "A new best!" if self._new_best else self.title
        look.text(canvas, heading, self._at(640, 92), 34, anchor="center", bold=True)
        look.text(canvas, result.summary, self._at(640, 300), 24, anchor="center")
        mine = self._best.index(result.score) if result.score in self._best else None
        for rank, score in enumerate(self._best):
            chip = pygame.Rect(0, 0, look.px(104), look.px(42))
            chip.center = self._at(640 + 116 * (rank - (len(self._best) - 1) / 2), 392)
            look.panel(canvas, chip, "gold" if rank == mine else "raised", 21, 255)
            look.text(canvas, str(score), chip.center, 20, "on_accent" if rank == mine else "text", "center")
        if self._best:
            look.text(canvas, "Best scores", self._at(640, 352), 15, "muted", "center")

    def _at(self, x: float, y: float) -> tuple[int, int]:
        return stage_point(self.app.look, self.app.size, x, y)

    def close(self) -> None:
        if self._owns_game:
            self.game.close()
