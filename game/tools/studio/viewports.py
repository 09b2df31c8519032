"""The three views together, and what the mouse does in them."""

import itertools

import numpy as np
import pygame

from game.character.editor import Editor
from game.render.canvas import Canvas
from game.render.figure import View
from game.tools.studio.casting import Casting
from game.tools.studio.handle_marks import UNREACHABLE, draw_handles
from game.tools.studio.handles import Drag, Handle, handles_of, joint_label, on_puppet, pick, released
from game.tools.studio.viewport import ViewContents, Viewport
from game.window import App
from inference.animation.keys import Key
from inference.raster.ink import INK

_HOME = (-28.0, 12.0)
_PITCH_RANGE_DEG, _ZOOM_RANGE = (0.0, 85.0), (0.3, 3.5)
_ORBIT_DEG_PER_PX = 0.4
_CLICK_PX = 3
_DOUBLE_CLICK_S = 0.35
# After this long without change, the views are redrawn finely.
_SETTLE_S = 0.15
# The camera follows a body that travels farther than this from where it looks, in body heights.
_LEASH = 0.2
# The head may get this high, in body heights, before the views make more room.
_FREE_RISE = 1.05


class Viewports:
    def __init__(self, app: App, editor: Editor, casting: Casting) -> None:
        self.app, self.editor, self._casting = app, editor, casting
        self.orbit = Viewport("", *_HOME)
        self.viewports = (self.orbit, Viewport("Front", 0, 0), Viewport("Side", -90, 0))
        # The small views are redrawn on every third frame, in turn, which keeps a drag quick.
        self._turns = itertools.cycle((*self.viewports[1:], None))
        self.show_onion, self.show_skeleton, self.show_handles = True, False, True
        self.focus = np.zeros(3)
        self._drag: Drag | None = None
        self._dragged = False
        self._camera_drag: tuple[Viewport, bool] | None = None
        self._mouse = (-1.0, -1.0)
        self._last_click: tuple[float, tuple[str, str] | None] = (0.0, None)
        self._shown: object = None
        self._still_s = 0.0
        self._followed: object = None
        self._framed: object = None
        self._headroom_m = 0.0

    @property
    def busy(self) -> bool:
        return self._drag is not None

    @property
    def onion_keys(self) -> tuple[Key | None, Key | None]:
        editor = self.editor
        shown = self.show_onion and not editor.playing
        return editor.animation.neighbours(editor.frame) if shown else (None, None)

    def layout(self, area: pygame.Rect, gap: int) -> None:
        side_width, side_height = max(int(area.width * 0.27), 1), max((area.height - gap) // 2, 1)
        orbit, front, side = self.viewports
        orbit.rect = pygame.Rect(area.topleft, (max(area.width - side_width - gap, 1), max(area.height, 1)))
        front.rect = pygame.Rect(area.right - side_width, area.top, side_width, side_height)
        side.rect = front.rect.move(0, area.height - side_height)

    def recentre(self) -> None:
        self.focus = self.editor.pose.rig["pelvis"] * (1, 0, 1)
        self.orbit.yaw_deg, self.orbit.pitch_deg = _HOME
        for viewport in self.viewports:
            viewport.zoom, viewport.pan = 1.0, np.zeros(3)

    def view(self, viewport: Viewport) -> View:
        return viewport.view(self.focus, self.editor.project.skeleton.height, self._headroom_m)

    def handle(self, event: pygame.event.Event) -> bool:
        viewport = self._under_mouse()
        if event.type == pygame.MOUSEMOTION:
            self._move(event.pos)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            self._mouse = event.pos
            return self._press(event.button)
        elif event.type == pygame.MOUSEBUTTONUP:
            self.let_go()
        elif event.type == pygame.MOUSEWHEEL and viewport:
            viewport.zoom = float(np.clip(viewport.zoom * 1.12**event.y, *_ZOOM_RANGE))
            return True
        return False

    def let_go(self) -> None:
        self._drag = self._camera_drag = None
        self.editor.end_gesture()

    def update(self, dt_s: float) -> None:
        editor = self.editor
        moment = (editor.name, editor.frame)
        if moment != self._followed:
            self._followed = moment
            away = editor.pose.rig["pelvis"] * (1, 0, 1) - self.focus
            leash_m = _LEASH * editor.project.skeleton.height
            self.focus = self.focus + away * (1 - leash_m / max(float(np.linalg.norm(away)), leash_m))
        # The camera makes room for the animation's highest moment, but not while a handle or a slider is held.
        is_held = self._drag or (editor.history.gesture and self._still_s < _SETTLE_S)
        if editor.animation is not self._framed and not is_held:
            self._framed = editor.animation
            above_m = editor.curves.highest_m - _FREE_RISE * editor.project.skeleton.height
            self._headroom_m = round(max(above_m, 0.0), 1)
        shown = (editor.key, *map(self.view, self.viewports))
        self._still_s = self._still_s + dt_s if shown == self._shown else 0.0
        self._shown = shown

    def draw(self, canvas: Canvas) -> None:
        editor, look = self.editor, self.app.look
        before, after = (
            editor.pose_of(key) if key and key.controls is not editor.key.controls else None
            for key in self.onion_keys
        )
        after = None if after is before else after
        character = self._casting.character
        picture = ViewContents(editor.pose, editor.acting, before, after, self.show_skeleton, character)
        at_rest = self._still_s > _SETTLE_S and not (editor.playing or self._drag or self._camera_drag)
        handles, due = self._handles(), (self.orbit, next(self._turns))
        for viewport in self.viewports:
            view = self.view(viewport)
            viewport.draw(canvas, picture, view, at_rest, may_wait=viewport not in due)
            with canvas.clipped(viewport.rect):
                if handles:
                    radius_px = look.px(7 if viewport is self.orbit else 5)
                    minor = viewport is self._under_mouse()
                    placed = on_puppet(handles, view, viewport.joints)
                    draw_handles(canvas, placed, view, radius_px, editor.unreachable, editor.joint, minor)
                corner = viewport.rect.move(look.px(10), look.px(6)).topleft
                look.text(canvas, viewport.title, corner, 14, INK, bold=True)
        self._draw_hint(canvas)

    def _draw_hint(self, canvas: Canvas) -> None:
        look, rect = self.app.look, self.orbit.rect.inflate(-self.app.look.px(24), -self.app.look.px(16))
        handle = self._drag.handle if self._drag else self._hovered()
        if handle is None:
            hint = "Drag a dot to pose. Drag the background to orbit."
        elif handle.is_set:
            hint = f"{handle.label}: right-click to release. Shift-drag moves the whole body."
        else:
            hint = f"{handle.label}: drag to {'pin' if handle.kind == 'joint' else 'set'} it."
        look.text(canvas, hint, rect.topleft, 14, INK, width=rect.width)
        if unreachable := self.editor.unreachable:
            text = "Out of reach: " + ", ".join(joint_label(joint).lower() for joint in unreachable)
            below = (rect.left, rect.top + look.px(20))
            look.text(canvas, text, below, 14, UNREACHABLE, bold=True, width=rect.width)

    def _handles(self) -> list[Handle]:
        editor = self.editor
        shown = self.show_handles and not editor.playing
        return handles_of(editor.pose, editor.key.controls, editor.joint) if shown else []

    def _under_mouse(self) -> Viewport | None:
        return next(
            (viewport for viewport in self.viewports if viewport.rect.collidepoint(self._mouse)), None
        )

    def _hovered(self) -> Handle | None:
        viewport, handles = self._under_mouse(), self._handles()
        if not (viewport and handles):
            return None
        view = self.view(viewport)
        return pick(on_puppet(handles, view, viewport.joints), view, self._mouse, self.app.look.px(14))

    def _press(self, button: int) -> bool:
        viewport, handle, editor = self._under_mouse(), self._hovered(), self.editor
        if viewport is None:
            return False
        shift = bool(pygame.key.get_mods() & pygame.KMOD_SHIFT)
        if handle is None or button == pygame.BUTTON_MIDDLE:
            pans = shift or button != pygame.BUTTON_LEFT or viewport is not self.orbit
            self._camera_drag = (viewport, pans)
            return True
        name = (handle.kind, handle.joint)
        again = name == self._last_click[1] and self.app.time_s - self._last_click[0] < _DOUBLE_CLICK_S
        self._last_click = (self.app.time_s, name)
        if handle.kind != "facing":
            editor.joint = handle.joint
        if handle.is_set and (again or button == pygame.BUTTON_RIGHT):
            editor.set_controls(released(editor.key.controls, handle))
        elif button == pygame.BUTTON_LEFT:
            self._drag = Drag(
                handle, self.view(viewport), self._mouse, editor.key.controls, editor.pose, shift
            )
            self._dragged = False
        return True

    def _move(self, point: tuple[float, float]) -> None:
        right, down = np.subtract(point, self._mouse)
        self._mouse = point
        if self._drag:
            self._dragged |= pygame.Vector2(point).distance_to(self._drag.start_px) > _CLICK_PX
            if self._dragged:
                self._last_click = (0.0, None)
                self.editor.set_controls(self._drag.to(point), "drag")
        elif self._camera_drag:
            viewport, pans = self._camera_drag
            if pans:
                view = self.view(viewport)
                viewport.pan = viewport.pan + (view.axes[1] * down - view.axes[0] * right) / view.px_per_m
            else:
                viewport.yaw_deg = float(viewport.yaw_deg - right * _ORBIT_DEG_PER_PX + 180) % 360 - 180
                viewport.pitch_deg = float(
                    np.clip(viewport.pitch_deg + down * _ORBIT_DEG_PER_PX, *_PITCH_RANGE_DEG)
                )
