"""Leads each visitor from the attract loop to their score, and recovers from whatever goes wrong."""

import gc
import logging
from collections.abc import Callable

from game.booth.config import BoothConfig
from game.booth.records import Records, Score
from game.booth.screens.attract import AttractScene
from game.booth.screens.coach import Coach
from game.booth.screens.drawing import Drawings, DrawingScene
from game.booth.screens.gallery import Gallery
from game.booth.screens.operator import Operator
from game.booth.screens.score import ScoreScene
from game.booth.screens.shelf import GameShelf
from game.booth.visitor import Doorway, Visitor, nickname
from game.calibration import use_gaze
from game.camera.faults import Fault
from game.games.scene import GameScene, Result
from game.render.canvas import Canvas
from game.render.scenery import load_piece
from game.ui.tiles import stage_point
from game.window import App, Scene
from game.window.clock import TICK_S
from inference.gaze.sight import Sight

_log = logging.getLogger("gazeling")

# How long a visitor may be out of sight. A round gets longer, since it is the most to lose.
_ABSENT_S = {"position": 3.0, "calibrate": 3.0, "play": 6.0, "score": 3.0}
# Long enough for a crashed worker to start again, or for a plug to be pushed back in.
_CAMERA_GRACE_S = 6.0
# No screen lasts longer, whatever happens on it. For a round, this is on top of its length.
LONGEST_S = {"position": 30.0, "calibrate": 60.0, "play": 45.0, "score": 15.0}
# The queue gets to see a score even if its owner jumps up.
_SHORTEST_SCORE_S = 5.0
# With others waiting, nobody keeps the seat for more.
_MOST_ROUNDS = 3
# From a drawing coming alive to its owner's face being seen.
_SITTING_DOWN_S = 8.0
# Where the drawing stands, clear of the mirror, the targets and the tiles.
_DRAWING_FEET = {"position": (190, 490), "calibrate": (190, 490), "play": (190, 490), "score": (710, 620)}
_DRAWING_HEIGHT = 270
# Added to the score's time, to read and answer what is offered for a drawing.
_DECIDING_S = 15.0


class Booth:
    def __init__(
        self,
        app: App,
        config: BoothConfig,
        records: Records,
        on_state: Callable[[float, str], object] | None = None,
    ) -> None:
        self.state = ""
        self.visitor: Visitor | None = None
        self._app, self._config, self._records, self._on_state = app, config, records, on_state
        self.gaze = use_gaze(app).pointer
        self.coach = Coach(app, self.gaze, records, self._enter, self._play)
        self.gallery = Gallery(app, config)
        self.operator = Operator(
            app, config, records, self.coach, self.gallery, lambda: self.state, self._reset
        )
        self._own_games = GameShelf(app, config.games)
        self.drawings = Drawings(app, config, self.gaze)
        self._doorway = Doorway()
        self._entered_s = self._seen_s = self._loading_s = 0.0
        self._drawn_s: float | None = None
        self._fault = self.gaze.fault
        app.locked, app.backdrop = True, self._draw_backdrop
        app.on_error = self._recover
        app.on_tick.append(self._watch)

    @property
    def _shelf(self) -> GameShelf:
        return self.drawings.shelf or self._own_games

    def attract(self) -> Scene:
        """Forgets the visitor, and returns the scene that waits for the next."""
        self.visitor, self._doorway = None, Doorway()
        self.drawings.forget()
        self.gaze.forget_person()
        self.gaze.admits = self._doorway.admits
        self._note("attract")
        if self.coach.start != "targets":  # one look leaves no time for it
            self._load_game()
        # Closed scenes hold screen-sized pictures in cycles, which Python may not look for all day.
        gc.collect()
        return AttractScene(self._app, self._config, self._records, self.gallery, self.gaze, self._doorway)

    def close(self) -> None:
        self.drawings.forget()
        self._own_games.close()
        self.gallery.close()

    def _draw_backdrop(self, canvas: Canvas) -> None:
        """The visitor's drawing stays in view, and holds still while they must look elsewhere."""
        app, preview = self._app, self.drawings.preview
        self.gallery.draw_backdrop(canvas)
        if preview and self.state in _DRAWING_FEET:
            still = self.state == "calibrate" or app.settings.reduced_motion
            feet = stage_point(app.look, app.size, *_DRAWING_FEET[self.state])
            if preview.marionette.puppet.kind != "creature":
                pad_px = app.look.px(230), app.look.px(70)
                canvas.draw(load_piece("pond/pad_b.webp"), feet, "center", size=pad_px)
            preview.draw(canvas, feet, app.look.px(_DRAWING_HEIGHT), 0 if still else app.time_s, "wave")

    def _reset(self) -> None:
        self._app.reset(self.attract())

    def _enter(self, state: str, scene: Scene) -> None:
        self._note(state)
        self._app.reset(scene)

    def _note(self, state: str) -> None:
        if state != self.state:
            self.state, self._entered_s, self._loading_s = state, self._app.time_s, 0.0
            if self._on_state:
                self._on_state(self._app.time_s, state)

    def _watch(self) -> None:
        self._watch_camera()
        self.gallery.deliver()
        if self.state != "attract":
            self.gallery.ripple_on(TICK_S)
        now_s, sight = self._app.time_s, self.gaze.sight
        if sight and sight.face:
            self._seen_s = now_s
        if isinstance(self._app.scene, DrawingScene):
            self._watch_drawing(self._app.scene)
            return
        has_rounds_left = self.visitor is None or self.visitor.rounds < _MOST_ROUNDS
        if self.drawings.notices_paper(self.state != "play" and has_rounds_left):
            self._enter("drawing", DrawingScene(self._app, self.gaze))
            self._drawn_s = None
            return
        if self.state == "attract":
            if self._doorway.arrived:
                self._welcome(self._doorway.arrived)
            return
        self._watch_loading()
        age_s = now_s - self._entered_s
        gone = now_s - self._seen_s > (_CAMERA_GRACE_S if self.gaze.fault else _ABSENT_S[self.state])
        longest_s = LONGEST_S[self.state] + (self._config.round_seconds if self.state == "play" else 0)
        longest_s += _DECIDING_S if self.state == "score" and self.drawings.offers else 0
        if age_s > longest_s or gone and (self.state != "score" or age_s > _SHORTEST_SCORE_S):
            _log.info("The turn ends at '%s': %s", self.state, "nobody is there" if gone else "time is up")
            if self.visitor and not self.visitor.rounds:
                self._records.count("walked_off")
            self._reset()
        elif isinstance(self._app.scene, GameScene):
            self.coach.watch(self._app.scene)

    def _watch_drawing(self, scene: DrawingScene) -> None:
        """Whoever held the paper up has moved behind it, and so comes in by the doorway again."""
        if not scene.is_over:
            return
        if self._drawn_s is None:
            self._drawn_s, self._doorway = self._app.time_s, Doorway()
            self.gaze.admits = self._doorway.admits
        if scene.character and not self.drawings.shelf:
            self.drawings.adopt(scene.character)
            self._load_game()
        if self._doorway.arrived:
            self._welcome(self._doorway.arrived)
        elif self._app.time_s - self._drawn_s > _SITTING_DOWN_S:
            self._reset()

    def _watch_loading(self) -> None:
        """The clock stands still while a game loads, so the other limits cannot see one that hangs."""
        if not (self._app.scene.ready or self._app.options.headless):
            self._loading_s += TICK_S
            if self._loading_s > LONGEST_S["play"]:
                raise TimeoutError(f"{self._shelf.name} did not load")

    def _watch_camera(self) -> None:
        if self._fault in (None, Fault.OPENING) and self.gaze.fault not in (None, Fault.OPENING):
            self._records.count("camera_faults")
        elif self._fault and not self.gaze.fault:
            # The tracker needs a moment to find the visitor again.
            self._seen_s = self._app.time_s
        self._fault = self.gaze.fault

    def _welcome(self, sight: Sight) -> None:
        if self.visitor:  # back from behind their paper
            visitor = Visitor(sight, self.visitor.nickname, self.visitor.rounds)
        else:
            visitor = Visitor(sight, nickname(self._app.rng))
            self._records.count("visitors")
        self.visitor, self.gaze.admits = visitor, visitor.admits
        self._app.sound.play("start")
        self.coach.welcome(visitor.nickname)
        self._load_game()

    def _load_game(self) -> None:
        try:
            self._shelf.load()
        except Exception:
            _log.exception("%s could not be loaded", self._shelf.name)
            self._shelf.crashed()

    def _play(self) -> None:
        assert self.visitor
        self._note("play")
        seconds = self._config.round_seconds
        game = self._shelf.load()
        self._app.reset(GameScene(self._app, self._shelf.name, None, seconds, self._show_score, game))

    def _show_score(self, result: Result) -> None:
        assert self.visitor
        self.visitor.rounds += 1
        score = Score(result.name, self.visitor.nickname, result.score)
        if result.steered:
            self._records.add(score)
        else:
            self._records.count("unsteered_rounds")
        self.coach.review(result)
        assert isinstance(self._app.scene, GameScene)
        last_frame = self._app.scene.last_frame()
        self._shelf.finished()
        again = self.coach.play if self.visitor.rounds < _MOST_ROUNDS else None
        calibrate = self.coach.calibrate if again and not self.coach.did_targets else None
        leaders = self._records.leaders(result.name)
        drawings = self.drawings
        if drawings.preview and drawings.offers is None:
            drawings.offers = self.gallery.offers(drawings.preview.marionette, score.nickname)
        scene = ScoreScene(self._app, result, last_frame, score, leaders, again, calibrate, drawings.offers)
        self._enter("score", scene)

    def _recover(self, error: Exception) -> None:
        _log.error("The '%s' screen crashed", self.state, exc_info=error)
        self._records.count("scene_crashes")
        if self.state == "play":
            self._shelf.crashed()
        elif self.state == "attract":
            self.gallery.pond = None
        if self.visitor:
            self._app.notify("Sorry, that went wrong. Have another go.")
        self._reset()
