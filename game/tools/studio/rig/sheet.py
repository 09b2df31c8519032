"""The drawing with its joints on it, and what the mouse does there."""

import numpy as np
import pygame

from game.character.puppets.editing import brushed, with_joint
from game.render.canvas import WHITE, Canvas
from game.render.surfaces import to_surface
from game.tools.studio.handles import joint_label
from game.tools.studio.rig.session import RigSession
from game.window import App
from inference.puppet.puppet import LIMBS, Puppet
from inference.raster.ink import INK

BRUSH_RANGE_PX = (2, 60)
TOOLS = {"joints": "Joints", "add": "Add", "erase": "Erase"}
_HINTS = {
    "joints": "Drag any dot that is in the wrong place.",
    "add": "Paint what belongs to the figure. The right button erases.",
    "erase": "Paint what does not belong. The right button adds.",
}
_OUTSIDE, _OUTSIDE_SHARE = (92, 128, 152), 0.68
_COLOURS = {"l_": (30, 150, 220), "r_": (226, 84, 128)}
_TRUNK, _FIXED = (240, 180, 40), (150, 150, 150)
_PICK_UNITS = 16
_WHEEL_ZOOM, _MOST_ZOOM = 1.15, 6.0


class Sheet:
    def __init__(self, app: App, session: RigSession) -> None:
        self._app, self._session = app, session
        self.rect = pygame.Rect(0, 0, 1, 1)
        self.tool, self.brush_px = "joints", 12.0
        self._zoom, self._pan = 1.0, 0j
        self._mouse = -1 - 1j
        self._held: str | None = None  # a joint, or "add", "erase" or "pan"
        self._shown: tuple[np.ndarray, pygame.Surface] | None = None

    def recentre(self) -> None:
        self._zoom, self._pan = 1.0, 0j

    def placement(self, puppet: Puppet) -> tuple[complex, float]:
        """Where the picture's corner is in the window, and its scale."""
        height, width = puppet.picture.shape[:2]
        scale = self._zoom * max(min(self.rect.width / width, self.rect.height / height), 0.01)
        return complex(*self.rect.center) + self._pan - scale * complex(width, height) / 2, scale

    @property
    def dragging(self) -> bool:
        return self._held is not None

    def let_go(self) -> None:
        self._held = self._session.history.gesture = None

    def handle(self, event: pygame.Event) -> bool:
        puppet = self._session.puppet
        if puppet is None or self._session.busy_with or event.type == pygame.MOUSEBUTTONUP:
            self.let_go()
        elif event.type == pygame.MOUSEMOTION:
            self._drag(puppet, complex(*event.pos))
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= 3 and self.rect.collidepoint(event.pos):
            self._mouse = complex(*event.pos)
            self._held = self._grabbed(puppet, event.button)
            self._drag(puppet, self._mouse)
            return True
        elif event.type == pygame.MOUSEWHEEL and self.rect.collidepoint(self._mouse.real, self._mouse.imag):
            self._zoom_about_mouse(float(np.clip(self._zoom * _WHEEL_ZOOM**event.y, 1, _MOST_ZOOM)))
            return True
        return False

    def _zoom_about_mouse(self, zoom: float) -> None:
        about = self._mouse - complex(*self.rect.center)
        self._pan = about + (self._pan - about) * zoom / self._zoom if zoom > 1 else 0j
        self._zoom = zoom

    def _grabbed(self, puppet: Puppet, button: int) -> str:
        if button == pygame.BUTTON_MIDDLE:
            return "pan"
        if self.tool == "joints":
            return self._hovered(puppet) or "pan"
        return "add" if (self.tool == "add") == (button == pygame.BUTTON_LEFT) else "erase"

    def _hovered(self, puppet: Puppet) -> str | None:
        """Of joints in one place, as a stick figure's are, the one whose limb lies toward the cursor."""
        corner, scale = self.placement(puppet)
        joints = {name: corner + scale * point for name, point in puppet.joints.items()}
        for root, bend, _ in LIMBS.values() if puppet.kind == "figure" else ():
            joints[root] += 4 * np.exp(1j * np.angle(joints[bend] - joints[root]))
        name = min(joints, key=lambda name: abs(joints[name] - self._mouse))
        return name if abs(joints[name] - self._mouse) < self._app.look.px(_PICK_UNITS) else None

    def _drag(self, puppet: Puppet, mouse: complex) -> None:
        corner, scale = self.placement(puppet)
        start, end = (self._mouse - corner) / scale, (mouse - corner) / scale
        if self._held == "pan" and self._zoom > 1:
            self._pan += mouse - self._mouse
        elif self._held in ("add", "erase"):
            self._session.edit(brushed(puppet, start, end, self.brush_px, self._held == "add"), "brush")
        elif self._held in puppet.joints and start != end:
            self._session.edit(with_joint(puppet, str(self._held), end), "drag")
        self._mouse = mouse

    def draw(self, canvas: Canvas, puppet: Puppet) -> None:
        look = self._app.look
        corner, scale = self.placement(puppet)
        joint = self._hovered(puppet) if self.tool == "joints" else None
        if self._held in puppet.joints:
            joint = self._held
        with canvas.clipped(self.rect):
            canvas.fill(_OUTSIDE, self.rect)
            picture = self._picture(puppet)
            top_left = _pair((complex(*self.rect.topleft) - corner) / scale)
            area = pygame.Rect(top_left, np.divide(self.rect.size, scale) + 2).clip(picture.get_rect())
            if area:
                canvas.draw(picture, _pair(corner + scale * complex(*area.topleft)), area=area, scale=scale)
            if self.tool == "joints":
                self._draw_joints(canvas, puppet, joint)
            else:
                for colour, width in ((INK, 3), (WHITE, 1)):
                    canvas.circle(colour, _pair(self._mouse), self.brush_px * scale + width / 2, width)
            hint = f"{joint_label(joint)}: drag to move it." if joint else _HINTS[self.tool]
            strip = pygame.Rect(self.rect.x, self.rect.bottom - look.px(30), self.rect.width, look.px(30))
            canvas.fill(look.palette.deep, strip, 170)
            look.text(canvas, hint, strip.center, 14, anchor="center", width=strip.width)
            for line in filter(None, puppet.warning.split(". ")[::-1]):
                strip = strip.move(0, -strip.height)
                canvas.fill(look.palette.deep, strip, 230)
                look.text(canvas, line, strip.center, 15, "gold", "center", width=strip.width)

    def _picture(self, puppet: Puppet) -> pygame.Surface:
        """What the mask leaves out still shows, through a veil."""
        if self._shown is None or self._shown[0] is not puppet.picture:
            rgba = puppet.picture.copy()
            rgba[..., 3] = np.maximum(rgba[..., 3], round(255 * (1 - _OUTSIDE_SHARE)))
            self._shown = puppet.picture, to_surface(rgba)
        return self._shown[1]

    def _draw_joints(self, canvas: Canvas, puppet: Puppet, lit: str | None) -> None:
        look, (corner, scale) = self._app.look, self.placement(puppet)
        places = {name: _pair(corner + scale * point) for name, point in puppet.joints.items()}
        chains: list[tuple[tuple[str, ...], tuple[int, int, int]]] = [(("head", "tail"), _TRUNK)]
        if puppet.kind == "figure":
            chains = [(("head", "chest", "pelvis"), _TRUNK)]
            for limb in LIMBS:
                chains.append((LIMBS[limb], _FIXED if limb in puppet.fixed else _COLOURS[limb[:2]]))
        for names, colour in chains:
            canvas.lines(colour, [places[name] for name in names], look.px(3))
            for name in names:
                radius_px = look.px(9 if name == lit else 6)
                canvas.circle(WHITE, places[name], radius_px + look.px(2))
                canvas.circle(colour, places[name], radius_px)
                if puppet.kind == "creature":
                    chip = pygame.Rect(0, 0, look.px(52), look.px(24))
                    chip.midbottom = places[name][0], places[name][1] - look.px(12)
                    look.panel(canvas, chip.clamp(self.rect), radius=12)
                    look.text(canvas, name.capitalize(), chip.clamp(self.rect).center, 14, anchor="center")


def _pair(point: complex) -> tuple[float, float]:
    return point.real, point.imag
