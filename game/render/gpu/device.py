"""SDL's renderer: Metal, Direct3D or OpenGL. pygame marks it experimental, so no other module touches it.

All colours here are premultiplied, which is what lets a scaled picture keep clean edges.
"""

import ctypes
import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Literal, NamedTuple
from weakref import WeakSet

import numpy as np
import pygame
from pygame._sdl2 import sdl2, video

DeviceError: type[Exception] = sdl2.error
Mode = Literal["over", "add", "multiply", "cover", "reveal", "copy"]
Box = Sequence[float]  # left, top, width and height

# SDL_BlendFactor, SDL_BLENDOPERATION_ADD and SDL_RENDERER_ACCELERATED.
_ZERO, _ONE, _NOT_SOURCE_ALPHA, _TARGET_COLOUR, _NOT_TARGET_ALPHA = 1, 2, 6, 7, 10
_SUM, _ACCELERATED = 1, 2
# The factors of the source and of the target, for colour and then for alpha. The frame's alpha stays at 0, but
# for a cross-fade: "cover" sums its pictures' coverage there, and "reveal" draws them through that and clears it.
_FACTORS: dict[Mode, tuple[int, int, int, int]] = {
    "over": (_ONE, _NOT_SOURCE_ALPHA, _ZERO, _ZERO),
    "add": (_ONE, _ONE, _ZERO, _ZERO),
    "multiply": (_TARGET_COLOUR, _NOT_SOURCE_ALPHA, _ZERO, _ZERO),
    "cover": (_ZERO, _ONE, _ONE, _ONE),
    "reveal": (_ONE, _NOT_TARGET_ALPHA, _ZERO, _ZERO),
    "copy": (_ONE, _ZERO, _ZERO, _ONE),
}
LARGEST_SIDE_PX = 8192  # of a texture: every card since Direct3D 10 allows it
_LINUX_CARDS = ("/dev/dri", "/dev/nvidiactl", "/dev/dxg")
_EMULATORS = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software")
_GL_RENDERER = 0x1F01
# A frame covers a 1080p screen about four times. What cannot blend that much 60 times a second is no use.
_LEAST_PIXELS_PER_S = 60 * 4 * 1920 * 1080
_TIMED_PIXELS = 8_000_000


def has_card() -> bool:
    """False where there is plainly none, which saves loading a driver to find that out."""
    return sys.platform != "linux" or any(map(os.path.exists, _LINUX_CARDS))


class QuadBatch(NamedTuple):
    """Quads of one sheet, a row each."""

    areas: np.ndarray  # (n, 4)
    middles: np.ndarray  # complex
    sizes: np.ndarray  # complex; a width below 0 mirrors
    angles_deg: np.ndarray
    inks: np.ndarray  # (n, 4)

    def part(self, rows: slice | np.ndarray) -> "QuadBatch":
        return QuadBatch._make(column[rows] for column in self)


class GpuTexture:
    """A texture. Boxes are in the frame's pixels, angles are anticlockwise, and `ink` multiplies RGBA."""

    def __init__(self, device: "Device", texture: video.Texture) -> None:
        self._device, self._texture = device, texture
        self.size = texture.width, texture.height
        self._mode: Mode | None = None
        self._ink: Sequence[int] = ()

    def upload(self, picture: pygame.Surface, corner: tuple[int, int] = (0, 0)) -> None:
        self._texture.update(picture, (corner, picture.size))

    def draw(
        self,
        area: Box,
        box: Box,
        ink: Sequence[int],
        mode: Mode = "over",
        angle_deg: float = 0,
        mirrored: bool = False,
    ) -> None:
        self._use(ink, mode)
        left, top = self._device.origin
        self._texture.draw(area, (box[0] - left, box[1] - top, box[2], box[3]), -angle_deg, None, mirrored)

    def draw_many(self, batch: QuadBatch, mode: Mode = "over") -> None:
        areas, middles, sizes, angles_deg, inks = batch
        widths, (left, top) = np.abs(sizes.real), self._device.origin
        boxes = (middles.real - widths / 2 - left, middles.imag - sizes.imag / 2 - top, widths, sizes.imag)
        # Rows are zipped from columns: thousands of small lists a frame would keep the garbage collector busy.
        rows = zip(
            zip(*areas.astype(int).T.tolist(), strict=True),
            zip(*(each.tolist() for each in boxes), strict=True),
            (-angles_deg).tolist(),
            (sizes.real < 0).tolist(),
            zip(*inks.astype(int).T.tolist(), strict=True),
            strict=True,
        )
        self._use(self._ink, mode)
        for area, box, angle, mirrored, ink in rows:
            if ink != self._ink:
                self._use(ink, mode)
            self._texture.draw(area, box, angle, None, mirrored)

    def draw_fan(self, points: np.ndarray, texels: np.ndarray, ink: Sequence[int]) -> None:
        """Triangles about the first of (n, 2) `points`, which show these places of the sheet."""
        self._use(ink, "over")
        corners, places = (points - self._device.origin).tolist(), (texels / self.size).tolist()
        for at in range(1, len(corners) - 1):
            self._texture.draw_triangle(
                corners[0], corners[at], corners[at + 1], places[0], places[at], places[at + 1]
            )

    def release(self) -> None:
        del self._texture

    def _use(self, ink: Sequence[int], mode: Mode) -> None:
        if mode != self._mode:
            self._mode, self._texture.blend_mode = mode, _blend_mode(mode)
        if ink != self._ink:
            self._ink, self._texture.color, self._texture.alpha = ink, ink, ink[3]


class Device:
    """Draws into a frame of its own, which outlasts `present` and needs no visible window."""

    def __init__(self, window: pygame.Window, vsync: bool) -> None:
        """Raises DeviceError if no driver works. SDL_RENDER_DRIVER names the only one to try."""
        os.environ.setdefault("SDL_RENDER_BATCHING", "1")  # which SDL turns off once a driver is named
        self._sheets: WeakSet[GpuTexture] = WeakSet()
        self.origin = self.size = 0, 0
        wanted, fault = os.environ.get("SDL_RENDER_DRIVER", "").lower(), "SDL has no accelerated driver"
        for index, driver in enumerate(video.get_drivers()):
            if driver.flags & _ACCELERATED and wanted in ("", driver.name):
                try:
                    self._open(window, index, vsync)
                except DeviceError as error:
                    fault = str(error)
                    self.close()
                else:
                    self.driver = driver.name
                    return
        raise DeviceError(fault)

    def _open(self, window: pygame.Window, index: int, vsync: bool) -> None:
        self._renderer = video.Renderer(window, index, vsync=vsync, target_texture=True)
        self.fit()
        for mode in _FACTORS:
            self._frame.blend_mode = _blend_mode(mode)  # or refuses it

    def sheet(self, size: tuple[int, int], crisp: bool = False) -> GpuTexture:
        made = GpuTexture(self, video.Texture(self._renderer, size, 32, scale_quality=int(not crisp)))
        self._sheets.add(made)
        return made

    def fit(self) -> None:
        """Takes the window's size, and drops any clipping."""
        self._renderer.target = None
        self._renderer.set_viewport(None)
        width, height = self._renderer.get_viewport().size
        size = max(width, 1), max(height, 1)
        fresh = size != self.size
        if fresh:
            self._frame, self.size = video.Texture(self._renderer, size, 32, target=True), size
        self._renderer.target, self.origin = self._frame, (0, 0)
        if fresh:
            self.clear()

    def clear(self) -> None:
        self._renderer.draw_color = 0, 0, 0, 0
        self._renderer.clear()

    def clip(self, rect: pygame.Rect) -> None:
        """pygame offers no clip rectangle, so this is a viewport, whose corner is taken off every place."""
        self._renderer.set_viewport(rect)
        self.origin = rect.topleft

    def present(self) -> None:
        self._renderer.target = None
        self._renderer.draw_color = 0, 0, 0, 255
        self._renderer.clear()
        self._frame.blend_mode = _blend_mode("copy")
        self._frame.draw()
        self._renderer.present()
        self._renderer.target = self._frame

    def read(self, size: tuple[int, int]) -> pygame.Surface:
        """The top left of what is not clipped. It waits for the card to finish."""
        return self._renderer.to_surface(pygame.Surface(size, 0, 32), pygame.Rect((0, 0), size))

    def chip(self) -> str:
        """The graphics chip's name, or nothing where the driver does not tell."""
        if sys.platform != "linux" or not self.driver.startswith("opengl"):
            return ""
        try:
            ask = ctypes.CDLL("libGL.so.1").glGetString
        except OSError:
            return ""
        ask.restype = ctypes.c_char_p
        return (ask(_GL_RENDERER) or b"").decode(errors="replace")

    def is_emulated(self) -> bool:
        """Whether the processor stands in for a card. It is then slower than the software back end."""
        if chip := self.chip().lower():
            return any(name in chip for name in _EMULATORS)
        # Metal has no stand-in. The first try also compiles shaders and wakes the card.
        return self.driver != "metal" and all(self._pixels_per_s() < _LEAST_PIXELS_PER_S for _ in range(3))

    def close(self) -> None:
        """Textures go before their renderer, and that before its window, whoever still holds a sheet."""
        for sheet in self._sheets:
            sheet.release()
        self._sheets.clear()
        self.size = 0, 0
        if hasattr(self, "_renderer"):
            with suppress(DeviceError):
                self._renderer.target = None
        vars(self).pop("_frame", None)
        vars(self).pop("_renderer", None)

    def _pixels_per_s(self) -> float:
        sheet, (width, height) = self.sheet((64, 64)), self.size
        layers = min(1 + _TIMED_PIXELS // (width * height), 400)
        # Direct3D 9 copies the whole target to read any of it. So the wait is for one pixel that needs the frame.
        pixel = video.Texture(self._renderer, (1, 1), 32, target=True)

        def finish_s(count: int) -> float:
            start_s = time.perf_counter()
            for _ in range(count):
                sheet.draw((0, 0, 64, 64), (0, 0, width, height), (9, 9, 9, 9))
            self._renderer.target = pixel
            self._frame.draw()
            self.read((1, 1))
            self._renderer.target = self._frame
            return time.perf_counter() - start_s

        finish_s(0)  # whatever was queued before
        waiting_s = finish_s(0)
        busy_s = finish_s(layers)
        # The round trip is no blending. At most half is put down to it, lest one hiccup pass an emulator.
        return layers * width * height / max(busy_s - waiting_s, busy_s / 2)


@cache
def _blend_mode(mode: Mode) -> int:
    factors = _FACTORS[mode]
    return video.Renderer.compose_custom_blend_mode((*factors[:2], _SUM), (*factors[2:], _SUM))
