"""One point on the screen, whichever device it comes from."""

import math
from collections.abc import Sequence

import pygame

from game.pointer.gamepad import Gamepads
from game.pointer.replay import PointerPath
from game.pointer.source import EXACT, GazeSource, Miss, Point

ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
SELECT_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER)
_STEERING = ARROWS | {pygame.K_a: (-1, 0), pygame.K_d: (1, 0), pygame.K_w: (0, -1), pygame.K_s: (0, 1)}
_REPEATING = (*ARROWS, pygame.K_BACKSPACE, pygame.K_DELETE, pygame.K_COMMA, pygame.K_PERIOD)
_REPEAT_AFTER_S, _REPEAT_EVERY_S = 0.4, 0.07
_HEIGHTS_PER_S = 1.2  # keys and stick cross the window about as fast as an unhurried hand
_SPEED_UP_S = 0.2  # so that a tap moves the point only a little
_HAND_HOLDS_S = 1.5  # how long a hand on the mouse or keys keeps gaze from steering
_NUDGE_PX = 12  # less than this is a knock on the desk
_MOVED_ON_HEIGHTS = 0.05  # beyond its error, a point must go this far from a choice to make another
_EYES_MOVE_ON_S = 2.0  # unlike a pointer or a head, eyes that stay this long mean it


class Pointer:
    def __init__(
        self, size: tuple[int, int], replay: PointerPath | None = None, gamepads: bool = False
    ) -> None:
        self.size = size
        self.replay = replay
        self.gaze: GazeSource | None = None
        self.keys_steer = False
        self.mouse_interrupts = True
        self.mouse_dwells = False  # a tracker moves the system's pointer, and cannot click
        self.last: Point = (size[0] / 2, size[1] / 2)
        self.position: Point | None = self.last
        self.device = "replay" if replay else "mouse"
        self.pressed = False
        self.down = False
        self.away = self.eyes_shut = False
        self.error_px = EXACT
        self.gaze_error_px: Miss | None = None  # as last measured, whichever device steers now
        self._camera_device: str | None = None
        self._hand, self._hand_device, self._hand_rest = self.last, "mouse", self.last
        self._hand_idle_s = math.inf
        self._unfocused = self._outside = False
        self._spent_at: Point | None = None
        self._spent_s = 0.0
        self._pressed_since_tick = False
        self._gamepads = Gamepads(gamepads)
        self._held: set[int] = set()
        self._steered_s = 0.0
        self._repeating: pygame.Event | None = None
        self._repeat_in_s = 0.0

    @property
    def stick(self) -> tuple[float, float]:
        return self._gamepads.stick

    @property
    def by_camera(self) -> bool:
        return self.device in ("gaze", "head")

    @property
    def camera_device(self) -> str | None:
        """What the camera steers by, even while the mouse has taken over. None before it has a picture."""
        return self._camera_device if self.gaze else None

    @property
    def dwells(self) -> bool:
        """Whether this device has no button, and selects by resting on things."""
        return self.by_camera or self.device in ("dwell", "replay")

    @property
    def spent(self) -> bool:
        """The point still rests where it last chose, so whatever has appeared there is not meant."""
        return self._spent_at is not None

    def spend(self) -> None:
        self._spent_at, self._spent_s = self.last, 0.0

    @property
    def status(self) -> str:
        return (self.gaze.status or "") if self.gaze else ""

    def confirm(self, point: Sequence[float]) -> None:
        """Tells the eye tracker that the player was looking at `point`, so that it can refine its map."""
        if self.gaze and self.device == "gaze":
            self.gaze.confirm((point[0], point[1]))

    def move_to(self, point: Sequence[float]) -> None:
        self._hand = (float(point[0]), float(point[1]))
        if not self.dwells:
            self.position = self.last = self._hand

    def handle(self, raw: pygame.Event) -> list[pygame.Event]:
        """Takes note of an event, and returns what scenes should see of it."""
        as_keys = self._gamepads.handle(raw, stick_is_keys=not self.keys_steer)
        events = [raw] if as_keys is None else as_keys
        for event in events:
            if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                self._handle_mouse(event)
            elif event.type in (pygame.KEYDOWN, pygame.KEYUP):
                self._handle_key(event)
            elif event.type in (pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED):
                self._unfocused = event.type == pygame.WINDOWFOCUSLOST
                self._held.clear()
            elif event.type == pygame.WINDOWLEAVE:
                self._outside = True
        return events if as_keys is None else [*as_keys, raw]

    def update(self, time_s: float, dt_s: float) -> list[pygame.Event]:
        """Settles the point for one tick. Returns the repeats of a key that is held."""
        self.pressed, self._pressed_since_tick = self._pressed_since_tick, False
        self._hand_idle_s += dt_s
        self._steer(dt_s)
        reading = self.gaze.read(time_s) if self.gaze else None
        self.error_px, self.away, self.eyes_shut = EXACT, False, False
        if reading:
            self.gaze_error_px, self._camera_device = reading.error_px, reading.device
        if self.replay:
            self.device, self.position = "replay", self.replay.at(time_s)
        elif reading and not (self.mouse_interrupts and self._hand_idle_s < _HAND_HOLDS_S):
            self.device, self.error_px, self.away = reading.device, reading.error_px, reading.away
            self.position = reading.position and self._inside(reading.position)
            self._hand_rest, self.eyes_shut = self._hand, reading.eyes_shut
        elif self.mouse_dwells and self._hand_device == "mouse":
            self.device, self.position, self.away = "dwell", self._hand, self._unfocused or self._outside
        else:
            self.device, self.position, self.away = self._hand_device, self._hand, self._unfocused
        self.last = self.position or self.last
        self._move_on(dt_s)
        return self._repeat(dt_s)

    def _move_on(self, dt_s: float) -> None:
        self._spent_s += dt_s
        near_px = _MOVED_ON_HEIGHTS * self.size[1] + self.error_px.across
        moved = self._spent_at is not None and math.dist(self.last, self._spent_at) > near_px
        if moved or (self.device == "gaze" and self._spent_s > _EYES_MOVE_ON_S):
            self._spent_at = None

    def _handle_mouse(self, event: pygame.Event) -> None:
        self.move_to(event.pos)
        self._hand_device = "touch" if getattr(event, "touch", False) else "mouse"
        self._unfocused = self._outside = False
        clicked = event.type != pygame.MOUSEMOTION
        if clicked or not self.by_camera or math.dist(self._hand, self._hand_rest) > _NUDGE_PX:
            self._hand_idle_s = 0.0
        if clicked and event.button == pygame.BUTTON_LEFT:
            self.down = event.type == pygame.MOUSEBUTTONDOWN
            self._pressed_since_tick |= self.down
            self._spent_at = self._hand

    def _handle_key(self, event: pygame.Event) -> None:
        if getattr(event, "repeated", False):  # one of ours, which may arrive after the key's release
            return
        went_down = event.type == pygame.KEYDOWN
        if event.key in SELECT_KEYS:
            self.down = went_down
            self._pressed_since_tick |= went_down
        if not went_down:
            self._held.discard(event.key)
            return
        if event.key in _STEERING and not getattr(event, "mod", 0) & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
            self._held.add(event.key)
        if event.key in _REPEATING:
            self._repeating, self._repeat_in_s = event, _REPEAT_AFTER_S

    def _steer(self, dt_s: float) -> None:
        push = pygame.Vector2(self._gamepads.stick)
        for key in self._held:
            push += _STEERING[key]
        if not (self.keys_steer and push):
            self._steered_s = 0.0
            return
        self._steered_s += dt_s
        self._hand_device = "keys" if self._held - self._gamepads.held else "gamepad"
        self._hand_idle_s, self._unfocused = 0.0, False
        speed_px_s = _HEIGHTS_PER_S * self.size[1] * min(1.0, 0.3 + self._steered_s / _SPEED_UP_S)
        moved = push.clamp_magnitude(1) * speed_px_s * dt_s + self.last
        self._hand = self._inside((moved.x, moved.y))

    def _repeat(self, dt_s: float) -> list[pygame.Event]:
        event = self._repeating
        if event is None or not (event.key in self._gamepads.held or pygame.key.get_pressed()[event.key]):
            self._repeating = None
            return []
        self._repeat_in_s -= dt_s
        if self._repeat_in_s > 0:
            return []
        self._repeat_in_s = _REPEAT_EVERY_S
        return [pygame.Event(event.type, {**event.dict, "repeated": True})]

    def _inside(self, point: Point) -> Point:
        return min(max(point[0], 0), self.size[0] - 1), min(max(point[1], 0), self.size[1] - 1)
