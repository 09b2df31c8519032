"""Wires a texture, a crowd, its view and the pointer together."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import pygame

from game.clips.clip import Frame
from game.clips.subject.choice import SubjectChoice
from game.core.jobs import give_up, ignore
from game.games.pond import koi_colours
from game.games.pond.water import SHADOW_OFFSET, Pond
from game.pointer.pointer import ARROWS
from game.render.canvas import Canvas
from game.render.crowd_view import CrowdView
from game.render.sizing import check_scale, fitting_scale
from game.render.stage_view import draw_arc, draw_stage
from game.textures import shipped
from game.textures.controllers import CONTROLLERS
from game.textures.crowd import Crowd
from game.textures.drawn.roles import find_roles
from game.textures.feel import TRANSITIONS, Feel, load_feel
from game.textures.shortfalls import shortfall_text, warn_of_shortfall
from game.textures.texture import Texture
from game.tools.play.action_bar import ActionBar
from game.tools.play.backdrops import still_backdrop
from game.tools.play.debug_overlay import DebugOverlay
from game.tools.play.opening import likely_subjects, open_clip
from game.tools.play.subjects import GrowthLine, Rivals
from game.tools.play.trace import Trace
from game.ui.glimpse import draw_glimpse
from game.ui.model_offer import offer_subject_model
from game.window import App, Scene, action_keys, hand_controls
from game.window.clip_loading import ClipLoading
from game.window.hand_controls import HandControls, Press
from inference.subject.marks import Mark
from inference.subject.weights import ModelMissing
from inference.support.errors import InputError

_TRANSITION_WORDS = {"generated": "Generated in-betweens", "fade": "Cross-fades", "cut": "Hard cuts"}
_CONTROLLER_KEYS = dict(zip((pygame.K_1, pygame.K_2, pygame.K_3, pygame.K_4), CONTROLLERS, strict=False))
_RESPONSIVENESS_KEYS = {pygame.K_LEFTBRACKET: -0.1, pygame.K_RIGHTBRACKET: 0.1}


class PlayScene(Scene):
    """With no `path` it plays the koi, and with no `scale` it fits the sprites to the window."""

    keys = (
        ("Mouse, touch", "Steer"),
        hand_controls.HELP,
        ("Tab, or 1 2 3", "Controller: " + ", ".join(each.label.lower() for each in CONTROLLERS.values())),
        action_keys.HELP,
        ("Space", "Off the ground, play the first tag once"),
        ("[  ]", "Smoother, or more responsive"),
        ("T", "Generated in-betweens, cross-fades or hard cuts"),
        ("I, F3", "Target, velocity, cuts and frame rate"),
        ("Drop a file", "Steer your own clip"),
    )

    def __init__(
        self,
        app: App,
        path: Path | None = None,
        feel: Feel | None = None,
        sprites: int = 1,
        scale: float | None = None,
        trace: Path | None = None,
    ) -> None:
        super().__init__(app)
        self.title = path.name if path else "Gazeling"
        self.crowd: Crowd | None = None
        # Keys drive a lone character. A crowd and the koi follow the pointer, so for them keys move that.
        self.keys_steer = path is None or sprites > 1
        self._hands = HandControls(app.pointer, ARROWS | hand_controls.WASD)
        self._feel = feel or (load_feel(path) if path else Feel())
        self._sprites, self._scale, self._trace_path = sprites, scale, trace
        self._trace: Trace | None = None
        self._debug: DebugOverlay | None = None
        self._pond: Pond | None = None
        self._loading = ClipLoading(self.jobs)
        # The greeting waits for the first tick, since calibration may come before it.
        self._greeted = app.exact
        self._path = path
        self._without_model: Callable[[], None] | None = None  # how to go on if the offer is declined
        self._warnings: list[str] = []
        self._growth: GrowthLine | None = None
        self._rivals: Rivals | None = None
        if path:
            self._open(path)
        else:
            self._begin(shipped.koi(self._feel.view))
            self._bake(shipped.koi(self._feel.view))

    @property
    def ready(self) -> bool:
        return self.crowd is not None and super().ready

    @property
    def _actions(self) -> tuple[str, ...]:
        return self.crowd.actions if self.crowd is not None else ()

    def prepare(self) -> None:
        if self._without_model:
            go_on, self._without_model = self._without_model, None
            go_on()

    def layout(self) -> None:
        if self.crowd is None:
            return
        size, settings = self.app.size, self.app.settings
        self.crowd.resize(size, self._scale_for(self.crowd.texture))
        self._bar = ActionBar(self._actions, size, self.app.look)
        if self._rivals:
            self._rivals.layout()
        if self._path is None:
            self._pond = Pond(
                size, reduced_motion=settings.reduced_motion, high_contrast=settings.high_contrast
            )
        else:
            self._backdrop = still_backdrop(self.crowd.texture, size)

    def handle(self, event: pygame.Event) -> bool:
        if not self.keys_steer and self._hands.handle(event, jumps=self._feel.motion == "ground"):
            return True
        if event.type != pygame.KEYDOWN or self.crowd is None:
            return False
        feel = self.crowd.feel
        if event.key == pygame.K_TAB or event.key in _CONTROLLER_KEYS:
            name = _CONTROLLER_KEYS.get(event.key) or _after(feel.controller, tuple(CONTROLLERS))
            self.crowd.controller = name
            self.app.notify(f"{CONTROLLERS[name].label}: {CONTROLLERS[name].summary}")
        elif event.key == pygame.K_t:
            self.crowd.feel = replace(feel, transitions=_after(feel.transitions, TRANSITIONS))
            self.app.notify(_TRANSITION_WORDS[self.crowd.feel.transitions])
        elif event.key in _RESPONSIVENESS_KEYS:
            level = min(1.0, max(0.0, round(feel.responsiveness + _RESPONSIVENESS_KEYS[event.key], 2)))
            self.crowd.feel = replace(feel, responsiveness=level)
            self.app.notify(f"Responsiveness {level:.0%}: lower is smoother")
        elif tag := action_keys.action_for(
            pygame.K_5 if event.key == pygame.K_SPACE else event.key, self._actions
        ):
            self.crowd.play(tag, moving=bool(self._hands.press and any(self._hands.press.stick)))
        elif event.key == pygame.K_F3:
            self._debug = None if self._debug else DebugOverlay()
        else:
            return False
        return True

    def update(self, dt_s: float) -> None:
        assert self.crowd is not None
        pointer = self.app.pointer
        if not self._greeted:
            self._greet(self.crowd.texture)
        tag = self._bar.action_at(pointer.last) if pointer.pressed and not self.app.exact else None
        if tag:
            self.crowd.play(tag)
        if not self.keys_steer:
            self._hands.update(pointer.position, dt_s)
        target = None if self._hands.press else pointer.last
        (self._hands.press or Press()).drive(self.crowd)
        self.crowd.step(target, dt_s)
        if self._pond:
            self._pond.update(dt_s, self.crowd.positions)
            if pointer.pressed:
                self._pond.ripple(pointer.last)
        if self._rivals:
            self._rivals.update(dt_s)
        if self._debug:
            self._debug.update(self.crowd, target, dt_s)
        if self._trace:
            self._trace.add(self.app.time_s, self.crowd)

    def draw(self, canvas: Canvas) -> None:
        look = self.app.look
        if self.crowd is None or not self.ready:
            job = self._loading.job
            look.backdrop(canvas)
            look.waiting(canvas, f"{job.text or 'Opening the clip'} · Esc cancels", job.fraction)
            draw_glimpse(canvas, look, self._loading.glimpse, canvas.rect)
            return
        if self._pond:
            self._pond.draw_below(canvas)
        else:
            canvas.draw(self._backdrop, (0, 0))
        draw_stage(canvas, self.crowd, canvas.rect)
        self._view.draw(canvas, self.crowd)
        if self._pond:
            self._pond.draw_above(canvas)
        if not self.app.exact:
            self._bar.draw(canvas, look, self.crowd.playing)
        if self._growth:
            self._growth.draw(canvas, look, self.app.time_s)
        if self._debug:
            draw_arc(canvas, self.crowd, canvas.rect, look.palette.gold, look.px(3))
            self._debug.draw(canvas, look, self.crowd, self.app.fps)

    def drop(self, path: Path) -> None:
        self.app.push(PlayScene(self.app, path, sprites=self._sprites))

    def close(self) -> None:
        if self._trace:
            self._trace.close()

    def _open(self, path: Path) -> None:
        def opened(result: tuple[Texture, list[str]]) -> None:
            texture, self._warnings = result
            if texture.shortfall == "no_model" and not self.app.exact:
                offer_model(partial(self._show, texture))
            else:
                self._show(texture)

        def failed(error: InputError) -> None:
            if self.app.exact or not isinstance(error, ModelMissing):
                raise error
            offer_model(partial(give_up, error))

        def offer_model(otherwise: Callable[[], None]) -> None:
            declined = partial(setattr, self, "_without_model", otherwise)
            offer_subject_model(self.ui, self.jobs, partial(self._open, path), declined)

        work = partial(open_clip, path, self._feel, grows=not self.app.exact)
        self._loading.open(work, opened, failed, self._grow)

    def _grow(self, texture: Texture) -> None:
        if self._growth is None or self._growth.switching:
            self._growth = GrowthLine(self._loading.opening, self.app.time_s)
        self._begin(texture)
        self.layout()

    def _offer_rivals(self, likely: list[tuple[Mark, Frame]]) -> None:
        def steer(mark: Mark) -> None:
            assert self._path and self.crowd
            subject = SubjectChoice((mark,), self._feel.subject.trim)
            self._feel = replace(self.crowd.feel, cutout="subject", subject=subject)
            self._loading.baking.cancel()
            self._open(self._path)
            self._growth = GrowthLine(self._loading.opening, self.app.time_s, switching=True)

        if len(likely) > 1:
            self._rivals = Rivals(self.ui, likely, steer)

    def _show(self, texture: Texture) -> None:
        warn_of_shortfall(texture)
        self._begin(texture)
        self._bake(texture)
        self.layout()

    def _begin(self, texture: Texture) -> None:
        """A sprite that is there already carries on, in the new texture."""
        app, before = self.app, self.crowd
        self._feel = (
            replace(before.feel, subject=self._feel.subject, cutout=self._feel.cutout)
            if before
            else self._feel
        )
        scale = self._scale_for(texture)
        if self._scale:
            check_scale(texture, scale, self._sprites)
        self.crowd = Crowd(texture, self._sprites, seed=app.seed, feel=self._feel, room=app.size, scale=scale)
        is_koi = self._path is None
        self._view = CrowdView(texture, koi_colours.MATRICES, SHADOW_OFFSET) if is_koi else CrowdView(texture)
        if before:
            if texture.cutout == "none":
                self._greeted = False  # the subject came to nothing, and whole frames stay in the middle
            else:
                self.crowd.playback.carry_on(before.playback)
            return
        self._trace = Trace(self._trace_path, self.app.options.force) if self._trace_path else None
        proposed = self._feel.cutout == "auto" or not self._feel.subject.marks
        if self._path and texture.cutout == "subject" and proposed and not app.exact:
            self.jobs.start(partial(likely_subjects, self._path, self._feel), self._offer_rivals, ignore)

    def _bake(self, texture: Texture) -> None:
        app = self.app
        if self._feel.transitions == "generated" or not app.exact:
            use = partial(setattr, self.crowd, "generated")
            self._loading.bake(texture, self._feel, use, thorough=not app.exact)

    def _greet(self, texture: Texture) -> None:
        app, self._greeted = self.app, True
        if texture.shortfall:
            app.notify(shortfall_text(texture), 10)
        elif self._warnings:
            app.notify(self._warnings[0], 10)
        elif self._feel.motion == "ground":
            app.notify(
                "Point, or use the arrows. It jumps for Space, or a point above its head. H lists the keys", 6
            )
        elif texture.kind == "loop" and texture.cutout == "none":
            app.notify("This clip goes nowhere, so it plays as an endless texture", 6)
        elif app.pointer.gaze and self._feel.controller == "distance":
            app.notify("It appears where you look. Tab makes it travel there instead", 8)
        else:
            app.notify("It follows the pointer. Tab changes how, and H lists the keys", 6)

    def _scale_for(self, texture: Texture) -> float:
        faces_up = texture.kind == "cycle" and len(find_roles(texture, self._feel).points) > 2
        roomy = faces_up or self._feel.motion == "ground"
        return self._scale or fitting_scale(texture, self.app.size, self._sprites, roomy)


def _after(value: str, values: tuple[str, ...]) -> str:
    return values[(values.index(value) + 1) % len(values)]
