"""A scene's widgets, and how mouse, touch, keys, gamepad and dwell reach them."""

import math
from pathlib import Path
from typing import Protocol, TypeVar

import pygame

from game.core.easing import clamp, damp
from game.core.settings import Settings
from game.pointer.dwell import Dwell
from game.pointer.pointer import ARROWS, SELECT_KEYS, Pointer
from game.render.canvas import Canvas
from game.ui.containers import Panel
from game.ui.look import Look
from game.ui.sound import Sound
from game.ui.widget import Placed, Position, Widget, read

W = TypeVar("W", bound=Widget)

_MOUSE = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL)
_KEYS = (pygame.KEYDOWN, pygame.TEXTINPUT)
_SETTLE_S = 0.5  # time to take in a new screen before a look starts to count
_DELIBERATE_S = 2.0  # on top of the dwell time: longer than any look that is only reading
_AIM_ERRORS = 1.6  # a widget reaches this many of the pointer's mean errors past its edge
_FARTHEST_AIM = 120  # however poor the calibration, there must be somewhere to rest without choosing
_SWIPE = 10  # a press that moves this far scrolls the panel instead
_WHEEL_STEP = 48
_EDGE, _EDGE_SPEED = 40, 260  # a gaze this near a panel's end scrolls it at this many units a second


class Dialog(Protocol):
    """Takes all input until it is dismissed."""

    ui: "Ui"

    def handle(self, event: pygame.Event) -> None: ...
    def update(self, dt_s: float) -> None: ...
    def draw(self, canvas: Canvas) -> None: ...


class Host(Protocol):
    """What widgets need from their window."""

    size: tuple[int, int]
    look: Look
    pointer: Pointer
    settings: Settings
    sound: Sound

    def protect(self, opened: Path) -> None: ...


class Ui:
    def __init__(self, app: Host) -> None:
        self.app = app
        self.widgets: list[Widget] = []
        self.dialog: Dialog | None = None
        self.focus: Widget | None = None
        self.by_keys = False  # the focus was placed by key or gamepad, and so is outlined
        self._dwell = Dwell()
        self._dwelt_on: Widget | None = None
        self._settling_s = _SETTLE_S
        self._held: Widget | None = None
        self._swiping: Panel | None = None
        self._swipe_gain = 1.0
        self._grabbed_at: Position | None = None

    def add(self, widget: W) -> W:
        self.widgets.append(widget)
        return widget

    def remove(self, widget: Widget) -> None:
        if widget in self.widgets:
            self.widgets.remove(widget)

    def clear(self) -> None:
        self.widgets = []

    def reset(self, settle_s: float = _SETTLE_S) -> None:
        """Forgets presses and dwells in progress, as when a new screen appears."""
        self._dwell, self._settling_s = Dwell(), settle_s
        self._let_go()

    @property
    def modal(self) -> bool:
        return self.dialog is not None

    @property
    def typing(self) -> bool:
        return self.focus is not None and self.focus.takes_text

    @property
    def front(self) -> "Ui":
        """The widgets that take input now."""
        return self.dialog.ui.front if self.dialog else self

    @property
    def choices(self) -> list[Widget]:
        return [widget for widget, shown, _ in self._placed() if widget.usable and shown]

    def choose_aimed(self) -> bool:
        """Chooses what the pointer is at without the wait. False if that is nothing."""
        if aimed := self.aim()[0]:
            self.choose(aimed, aimed.part_at(self.app.pointer.last))
        return aimed is not None

    def choose(self, widget: Widget, part: object = None) -> None:
        self.app.sound.play("select")
        if not widget.repeats:
            self.app.pointer.spend()
        widget.choose(part)

    def covers(self, position: Position | None) -> bool:
        return self.modal or (position is not None and self._at(position) is not None)

    def set_focus(self, widget: Widget | None, by_keys: bool = False) -> None:
        before, self.focus, self.by_keys = self.focus, widget, by_keys
        if before and before is not widget:
            before.focused = False
            before.blur()
        if widget:
            widget.focused = True

    def arrange(self) -> None:
        for widget in self.widgets:
            if read(widget.visible):
                widget.arrange(self.app.look)

    def handle_first(self, event: pygame.Event) -> bool:
        """Takes what belongs to a dialog, a widget under the mouse or the focus, before the scene sees it."""
        if self.dialog and event.type in (*_MOUSE, *_KEYS):
            self.dialog.handle(event)
            return True
        if event.type in _MOUSE:
            return self._handle_mouse(event)
        if event.type not in _KEYS or not self.focus or not (self.by_keys or self.typing):
            return False
        if self.focus.key(event):
            return True
        if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE and self.typing:
            self.set_focus(None)
            return True
        if event.type == pygame.KEYDOWN and event.key in SELECT_KEYS:
            self.choose(self.focus)
            return True
        return self.handle_last(event)

    def handle_last(self, event: pygame.Event) -> bool:
        """Moves the focus with keys that the scene did not want."""
        if event.type != pygame.KEYDOWN:
            return False
        if event.key == pygame.K_TAB:
            return self._move_focus(None, -1 if getattr(event, "mod", 0) & pygame.KMOD_SHIFT else 1)
        if event.key in ARROWS and not self.app.pointer.keys_steer:
            return self._move_focus(ARROWS[event.key], 1)
        if event.key in SELECT_KEYS and self.choose_aimed():
            return True
        return event.key in SELECT_KEYS and not self.app.pointer.keys_steer and self._move_focus(None, 1)

    def update(self, dt_s: float, heeds_point: bool = True) -> None:
        if self.dialog:
            self._settling_s = _SETTLE_S
            self.dialog.update(dt_s)
            return
        self._settling_s -= dt_s
        aimed = self.aim()[0] if heeds_point else None
        self._update_dwell(aimed, dt_s)
        self.arrange()
        placed = [widget for widget, _, _ in self._placed()]
        if self.focus and not (self.focus in placed and self.focus.usable):
            self.set_focus(None)
        lit = self._held or (self.focus if self.by_keys else aimed)
        for widget in placed:
            widget.hover = damp(widget.hover, widget is lit, 0.04, dt_s)
            widget.update(dt_s)

    def draw(self, canvas: Canvas) -> None:
        look = self.app.look
        for widget in self.widgets:
            if read(widget.visible):
                widget.draw(canvas, look)
        if self.dialog:
            return
        if self.focus and self.by_keys and not self.typing:
            frame = self.focus.rect.inflate((look.px(9),) * 2)
            radius = clamp(frame.height / look.scale / 4 + 2, 11, 26)
            look.panel(canvas, frame, "gold", radius, 0, "gold", 2.5)
        if self._dwelt_on and isinstance(self._dwell.target, tuple) and self._dwell.fraction > 0.03:
            self._dwelt_on.draw_dwell(canvas, look, self._dwell.target[1], self._dwell.fraction)

    def draw_dialog(self, canvas: Canvas) -> None:
        if self.dialog:
            self.app.look.dim(canvas)
            self.dialog.draw(canvas)

    def _placed(self) -> list[Placed]:
        screen = pygame.Rect((0, 0), self.app.size)
        return [placed for widget in self.widgets if read(widget.visible) for placed in widget.walk(screen)]

    def _at(self, position: Position) -> Placed | None:
        return next((placed for placed in reversed(self._placed()) if placed[1].collidepoint(position)), None)

    def _panel_at(self, position: Position) -> Panel | None:
        placed = self._at(position)
        inside_out = (placed[0], *reversed(placed[2])) if placed else ()
        return next((each for each in inside_out if isinstance(each, Panel) and each.overflow_px), None)

    def aim(self) -> tuple[Widget | None, float]:
        """The nearest widget within an ellipse shaped like the pointer's error, and its gap from 0 to 1."""
        pointer = self.app.pointer
        if pointer.position is None or pointer.away or (pointer.device == "touch" and not pointer.down):
            return None, math.inf
        x, y = pointer.position
        farthest_px = self.app.look.px(_FARTHEST_AIM)
        across_px, down_px = (clamp(_AIM_ERRORS * error, 1e-3, farthest_px) for error in pointer.error_px)
        best, best_gap = None, 1.0
        for widget, shown, _ in self._placed():
            if widget.usable and shown:
                gap = math.hypot(
                    (x - clamp(x, shown.left, shown.right)) / across_px,
                    (y - clamp(y, shown.top, shown.bottom)) / down_px,
                )
                if gap <= best_gap:
                    best, best_gap = widget, gap
        return best, best_gap if best else math.inf

    def _update_dwell(self, aimed: Widget | None, dt_s: float) -> None:
        pointer = self.app.pointer
        if pointer.dwells and (pointer.position is None or pointer.eyes_shut) and not pointer.away:
            return  # a blink neither fills nor empties the ring
        aimed = self._dwelt_on = aimed if aimed and self._takes_dwell(aimed) else None
        part = aimed.part_at(pointer.last) if aimed else None
        target = (aimed, part) if aimed else None
        dwell_s = self.app.settings.dwell_s + (_DELIBERATE_S if aimed and aimed.deliberate else 0)
        if self._dwell.update(target, dt_s, dwell_s, bool(aimed and aimed.repeats)) and aimed:
            pointer.confirm(aimed.part_rect(part).center)
            self.set_focus(aimed)
            self.choose(aimed, part)
        elif pointer.dwells:
            self._scroll_by_look(dt_s)

    def _scroll_by_look(self, dt_s: float) -> None:
        point, look = self.app.pointer.last, self.app.look
        panel, step_px = self._panel_at(point), _EDGE_SPEED * look.scale * dt_s
        if panel and point[1] > panel.rect.bottom - look.px(_EDGE):
            panel.scroll(step_px)
        elif panel and point[1] < panel.rect.top + look.px(_EDGE):
            panel.scroll(-step_px)

    def _takes_dwell(self, widget: Widget) -> bool:
        pointer = self.app.pointer
        if self._settling_s >= 0 or pointer.spent or (self.by_keys and pointer.device == "dwell"):
            return False
        return pointer.dwells or widget.deliberate

    def _handle_mouse(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEWHEEL:
            if panel := self._panel_at(self.app.pointer.last):
                panel.scroll(-getattr(event, "precise_y", event.y) * self.app.look.px(_WHEEL_STEP))
            return self.covers(self.app.pointer.last)
        if event.type == pygame.MOUSEBUTTONDOWN:
            if event.button == pygame.BUTTON_LEFT:
                self._grab(event.pos)
            return self.covers(event.pos)
        if event.type == pygame.MOUSEMOTION:
            self.by_keys = False
        if self._grabbed_at is None:
            # A drag that began in the scene stays with the scene as it passes over widgets.
            hovering = event.type == pygame.MOUSEMOTION and not any(getattr(event, "buttons", ()))
            return hovering and not self.app.pointer.down and self.covers(event.pos)
        if event.type == pygame.MOUSEMOTION:
            self._drag(self._grabbed_at, event.pos)
        elif event.button == pygame.BUTTON_LEFT:
            held = self._held
            self._let_go()
            if held:
                self.app.sound.play("tick" if held.drags else "select")
                held.release(event.pos)
        return True

    def _grab(self, position: Position) -> None:
        self._let_go()
        placed = self._at(position)
        self._held = placed[0] if placed and placed[0].usable else None
        self.set_focus(self._held)
        if placed is None:
            return
        self._grabbed_at, self._swiping, self._swipe_gain = position, self._panel_at(position), 1.0
        if self._held:
            self._held.held = True
            self._held.press(position)
        elif self._swiping and position[0] > self._swiping.rect.right - self.app.look.px(14):
            self._swipe_gain = -1 - self._swiping.overflow_px / self._swiping.rect.height  # on the scroll bar

    def _drag(self, start: Position, position: Position) -> None:
        if self._held and self._held.drags:
            self._held.drag(position)
        elif self._swiping and (not self._held or abs(position[1] - start[1]) > self.app.look.px(_SWIPE)):
            self._swiping.scroll((start[1] - position[1]) * self._swipe_gain)
            self._let_go()
            self._grabbed_at = position

    def _let_go(self) -> None:
        if self._held:
            self._held.held = False
        self._held = self._grabbed_at = None

    def _move_focus(self, way: tuple[int, int] | None, order: int) -> bool:
        """To the nearest widget in a direction, or else to the next in reading order."""
        trails = {widget: trail for widget, _, trail in self._placed() if widget.usable}
        widgets, focus = list(trails), self.focus
        if not widgets:
            return False
        if focus is None or focus not in trails:
            focus = widgets[0 if order > 0 else -1]
        elif way is None:
            focus = widgets[(widgets.index(focus) + order) % len(widgets)]
        else:
            start = focus.rect
            costs = {widget: _travel(start, widget.rect, way) for widget in widgets}
            nearest = min(widgets, key=costs.__getitem__)
            focus = nearest if costs[nearest] < math.inf else focus
        self.set_focus(focus, by_keys=True)
        self.app.sound.play("tick")
        for container in trails[focus]:
            view, rect = container.rect.inflate(0, -self.app.look.px(24)), focus.rect
            container.scroll(min(0, rect.top - view.top) + max(0, rect.bottom - view.bottom))
        return True


def _travel(start: pygame.Rect, end: pygame.Rect, way: tuple[int, int]) -> float:
    """How far `end` feels along `way`: infinite if behind, and farther for being off to one side."""
    gap_x = max(0, end.left - start.right, start.left - end.right)
    gap_y = max(0, end.top - start.bottom, start.top - end.bottom)
    offset = pygame.Vector2(end.center) - start.center
    if offset.dot(way) < (start.width if way[0] else start.height) / 2:
        return math.inf
    along, aside = (gap_x, gap_y) if way[0] else (gap_y, gap_x)
    return along + 4 * aside + offset.length() / 100
