"""What the window adds to every scene: fades, help, notices, corner tiles, the status line and global keys."""

from typing import Any, Protocol

import pygame

from game.core.easing import ease_in_out
from game.pointer.gamepad import is_switch
from game.render.canvas import Canvas
from game.ui.help import draw_help
from game.ui.notices import Notices, draw_pill
from game.window.corners import Corners, TiledWindow
from game.window.display import Display

_FADE_S = 0.35
_STATUS_S = 8.0  # once the mouse has taken over, the reason need not stay in the way
_GLOBAL_KEYS = (("H, F1", "This help"), ("V, F11", "Fullscreen"), ("M", "Sound on or off"), ("Esc", "Back"))
_STEERING_KEYS = (("Arrows, WASD", "Steer without a mouse"),)
_HELD_BY_HELP = (pygame.MOUSEMOTION, pygame.MOUSEWHEEL, pygame.TEXTINPUT)


class _Window(TiledWindow, Protocol):
    display: Display

    def change_settings(self, **changes: Any) -> None: ...


class Chrome:
    def __init__(self, app: _Window) -> None:
        self._app = app
        self.notices = Notices()
        self.helping = False
        self.extra_keys: dict[str, str] = {}  # of hooks that work in every scene, for the help overlay
        self._fading: pygame.Surface | None = None
        self._faded_s = 0.0
        self._status, self._status_s = "", 0.0
        self._awake: bool | None = None
        self.corners = Corners(app)

    def begin_fade(self) -> None:
        if not self._app.settings.reduced_motion:
            self._fading, self._faded_s = self._app.display.snapshot(), 0.0

    def handle_first(self, event: pygame.Event) -> bool:
        """Takes the keys that no scene may, and everything while help is showing."""
        if self._app.locked:
            return False
        key = event.key if event.type == pygame.KEYDOWN else None
        if key == pygame.K_F11 or (key == pygame.K_RETURN and getattr(event, "mod", 0) & pygame.KMOD_ALT):
            self._app.display.set_fullscreen(not self._app.display.fullscreen)
        elif self.helping and (key is not None or event.type == pygame.MOUSEBUTTONDOWN):
            self.helping = False
        elif key == pygame.K_F1:
            self.helping = True
        elif self.helping:
            return event.type in _HELD_BY_HELP
        else:
            return self.corners.handle(event) or (is_switch(event) and self._confirm())
        return True

    def _confirm(self) -> bool:
        """A switch takes the place of the wait."""
        ui = self.corners.ui if self.corners.has_point else self._app.scene.ui.front
        return self._app.pointer.dwells and not (ui.typing or ui.by_keys) and ui.choose_aimed()

    def handle_last(self, event: pygame.Event) -> None:
        """Takes the keys that the scene did not want."""
        app = self._app
        if event.type != pygame.KEYDOWN or app.locked:
            return
        if event.key in (pygame.K_ESCAPE, pygame.K_AC_BACK):
            app.scene.back()
        elif getattr(event, "unicode", "") == "?":
            self.helping = True
        elif event.key == pygame.K_m:
            app.change_settings(muted=not app.settings.muted)
            app.notify("Sound off" if app.settings.muted else "Sound on", 1.5)

    def update(self, dt_s: float) -> None:
        app = self._app
        self.notices.update(dt_s)
        self.corners.update(dt_s)
        self._status_s = self._status_s + dt_s if app.pointer.status == self._status else 0.0
        self._status = app.pointer.status
        self._faded_s += dt_s
        if self._faded_s >= _FADE_S:
            self._fading = None
        # Someone who steers by gaze touches nothing, and would be taken for absent.
        awake = app.display.fullscreen or app.locked or app.pointer.dwells or app.pointer.gaze is not None
        if awake != self._awake:
            self._awake = awake
            app.display.keep_awake(awake)

    def draw(self, canvas: Canvas) -> None:
        app, look = self._app, self._app.look
        scene, pointer = app.scene, app.pointer
        self.corners.draw(canvas)
        marked = pointer.device == "head" or pointer.device in ("keys", "gamepad") and pointer.keys_steer
        if pointer.position and (marked or (pointer.device == "gaze" and app.settings.gaze_dot)):
            look.ring(canvas, pointer.position, look.px(12), 1, look.palette.deep, width=6)
            look.ring(canvas, pointer.position, look.px(12), 1, look.palette.text, width=2.5)
        if self._fading and self._fading.size == canvas.size:
            canvas.draw(self._fading, alpha=round(255 * (1 - ease_in_out(self._faded_s / _FADE_S))))
        if self.helping:
            keys = dict(scene.keys)
            if scene.keys_steer and not any("arrows" in key.lower() for key in keys):
                keys |= _STEERING_KEYS
            keys |= {
                key: action for key, action in (*self.extra_keys.items(), *_GLOBAL_KEYS) if key not in keys
            }
            draw_help(canvas, look, scene.title, list(keys.items()))
        bottom = canvas.height - look.px(18 + scene.notices_above)
        matters = pointer.by_camera or app.locked or self._status_s < _STATUS_S
        if pointer.status and scene.shows_status and matters and not self.corners.resting:
            bottom = draw_pill(canvas, look, pointer.status, bottom).top - look.px(8)
        self.notices.draw(canvas, look, bottom)
