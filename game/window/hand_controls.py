"""Arrow keys and a gamepad as a character's own controls, in place of the pointer."""

import math
from typing import NamedTuple

import pygame

from game.pointer.pointer import ARROWS, Pointer
from game.pointer.source import Point
from game.textures import Crowd

HELP = ("Arrows, stick; Space, Z or A", "Drive it by hand; jump, on the ground")
WASD = {pygame.K_a: (-1, 0), pygame.K_d: (1, 0), pygame.K_w: (0, -1), pygame.K_s: (0, 1)}
# The pointer takes over again once the hand has rested this long, and it has moved this far.
_REST_S, _MOVED_PX = 1.0, 12


class Press(NamedTuple):
    """The controls during one tick."""

    stick: tuple[float, float] = (0, 0)
    jump: bool = False

    def drive(self, crowd: Crowd) -> None:
        crowd.move(self.stick)
        crowd.jumps.press(slice(None), self.jump)


class HandControls:
    def __init__(self, pointer: Pointer, ways: dict[int, tuple[int, int]] = ARROWS) -> None:
        self.press: Press | None = None  # None while the pointer steers
        self._pointer, self._ways = pointer, ways
        self._held: set[int] = set()
        self._tapped: set[int] = set()  # since the last tick, however briefly
        self._idle_s = 0.0
        self._left_at: Point = pointer.last

    def handle(self, event: pygame.Event, jumps: bool) -> bool:
        if event.type == pygame.WINDOWFOCUSLOST:
            self._held.clear()
        elif event.type == pygame.KEYUP:
            self._held.discard(event.key)
        if event.type != pygame.KEYDOWN or getattr(event, "mod", 0) & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
            return False
        # A gamepad's lowest button arrives as Enter.
        jump_keys = (pygame.K_RETURN,) if getattr(event, "gamepad", False) else (pygame.K_SPACE, pygame.K_z)
        drives = event.key in self._ways or (jumps and event.key in jump_keys)
        # A repeat may arrive after its key was let go.
        if drives and not getattr(event, "repeated", False):
            self._held.add(event.key)
            self._tapped.add(event.key)
        return drives

    def update(self, point: Point | None, dt_s: float) -> None:
        """`point` is where the pointer would steer, if anywhere."""
        keys, self._tapped = self._held | self._tapped, set()
        push = sum((pygame.Vector2(self._ways.get(key, (0, 0))) for key in keys), pygame.Vector2())
        stick = self._pointer.stick if any(self._pointer.stick) else (push.x, push.y)
        self._idle_s += dt_s
        if keys or any(stick):
            self.press = Press(stick, jump=not keys <= set(self._ways))
            self._idle_s, self._left_at = 0.0, self._pointer.last
        elif self.press:
            pointed = point and self._idle_s > _REST_S and math.dist(point, self._left_at) > _MOVED_PX
            self.press = None if pointed else Press()
