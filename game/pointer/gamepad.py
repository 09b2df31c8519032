"""Gamepads, plugged in at any time. Their buttons become the keys that do the same job."""

import math
from contextlib import suppress

import pygame

_DEAD_ZONE = 0.2  # worn sticks rest this far from the centre
_FLICK = 0.6  # a push past this counts as an arrow key
_BUTTONS = {0: pygame.K_RETURN, 1: pygame.K_ESCAPE, 2: pygame.K_SPACE, 3: pygame.K_F1, 7: pygame.K_ESCAPE}
# PlayStation and Switch pads have no hat: their direction pad is four more buttons.
_PAD_BUTTONS = {11: pygame.K_UP, 12: pygame.K_DOWN, 13: pygame.K_LEFT, 14: pygame.K_RIGHT}


class Gamepads:
    def __init__(self, listen: bool) -> None:
        self.held: set[int] = set()
        self._open: dict[int, pygame.joystick.JoystickType] = {}
        self._axes = [0.0, 0.0]
        self._hat = (0, 0)
        self._buttons: set[int] = set()
        if listen:
            with suppress(pygame.error):
                pygame.joystick.init()

    @property
    def stick(self) -> tuple[float, float]:
        """The left stick, from 0 at the edge of the dead zone to length 1."""
        push = math.hypot(*self._axes)
        if push <= _DEAD_ZONE:
            return 0.0, 0.0
        gain = min(1.0, (push - _DEAD_ZONE) / (1 - _DEAD_ZONE)) / push
        return self._axes[0] * gain, self._axes[1] * gain

    def handle(self, event: pygame.Event, stick_is_keys: bool) -> list[pygame.Event] | None:
        """The key events that a gamepad's event stands for, or None for any other event."""
        if event.type == pygame.JOYDEVICEADDED:
            with suppress(pygame.error):
                pad = pygame.joystick.Joystick(event.device_index)
                self._open[pad.get_instance_id()] = pad
        elif event.type == pygame.JOYDEVICEREMOVED:
            self._open.pop(event.instance_id, None)
            self._axes, self._hat, self._buttons = [0.0, 0.0], (0, 0), set()
        elif event.type == pygame.JOYAXISMOTION:
            if event.axis < len(self._axes):
                self._axes[event.axis] = event.value
        elif event.type == pygame.JOYHATMOTION:
            self._hat = event.value
        elif event.type in (pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP):
            sender = self._open.get(getattr(event, "instance_id", -1))
            keys = _BUTTONS if sender and sender.get_numhats() else _BUTTONS | _PAD_BUTTONS
            if event.button in keys:
                change = self._buttons.add if event.type == pygame.JOYBUTTONDOWN else self._buttons.discard
                change(keys[event.button])
        else:
            return None
        before, self.held = self.held, self._buttons | _arrows(self._hat[0], -self._hat[1])
        if stick_is_keys:
            self.held |= _arrows(*self._axes)
        changes = ((pygame.KEYUP, before - self.held), (pygame.KEYDOWN, self.held - before))
        return [
            pygame.Event(kind, key=key, mod=0, unicode="", gamepad=True)
            for kind, keys_changed in changes
            for key in sorted(keys_changed)
        ]


def is_switch(event: pygame.Event) -> bool:
    """Whether a single switch may have sent this: Space, Enter, or a gamepad's button that stands for no key."""
    if event.type == pygame.KEYDOWN:
        return event.key in (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE)
    return event.type == pygame.JOYBUTTONDOWN and event.button not in _BUTTONS | _PAD_BUTTONS


def _arrows(x: float, y: float) -> set[int]:
    pushes = {pygame.K_LEFT: -x, pygame.K_RIGHT: x, pygame.K_UP: -y, pygame.K_DOWN: y}
    return {key for key, push in pushes.items() if push > _FLICK}
