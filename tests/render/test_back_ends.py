"""The two back ends show the same, and the card's failures are survived."""

import numpy as np
import pygame
import pytest

from game.games.scene import GameScene
from game.menu import MenuScene, tools
from game.render import opening
from game.render.gpu import device
from game.render.gpu.canvas import GpuCanvas
from game.render.software import SoftwareCanvas
from game.render.surfaces import to_surface
from game.window import App, WindowOptions
from inference.support.errors import InputError
from tests.render.conftest import pixels
from tests.window.harness import Blank

GOLD = (250, 190, 60)


def flag():
    """Red at the top left, green at the top right, half-clear blue below, and a clear rim."""
    rgba = np.zeros((40, 60, 4), np.uint8)
    rgba[2:20, 2:30], rgba[2:20, 30:58], rgba[20:38, 2:58] = (
        (255, 0, 0, 255),
        (0, 255, 0, 255),
        (0, 0, 255, 128),
    )
    return to_surface(rgba)


def clipped(canvas):
    with canvas.clipped((30, 30, 40, 30)):
        canvas.draw(flag(), (20, 20))
        canvas.circle(GOLD, (70, 60), 12)
        with canvas.clipped((0, 0, 5, 5)):
            canvas.fill(GOLD)
    canvas.fill(GOLD, (80, 80, 10, 10))


DRAWINGS = {
    "plain": lambda canvas: canvas.draw(flag(), (50, 50), "center"),
    "turned": lambda canvas: canvas.draw(flag(), (50, 50), "center", angle_deg=60, mirrored=True),
    "enlarged": lambda canvas: canvas.draw(flag(), (5, 5), scale=1.5, tint=(255, 128, 64), alpha=180),
    "shrunk": lambda canvas: canvas.draw(pygame.transform.scale_by(flag(), 8), (5, 5), size=(60, 40)),
    "crisp part": lambda canvas: canvas.draw(flag(), (5, 5), area=(20, 10, 20, 20), scale=4, crisp=True),
    "part": lambda canvas: canvas.draw(flag(), (5, 5), area=(20, 10, 90, 90)),
    "added": lambda canvas: canvas.draw(flag(), (5, 5), blend="add", alpha=200),
    "multiplied": lambda canvas: canvas.draw(flag(), (5, 5), blend="multiply"),
    "many": lambda canvas: canvas.draw_many(
        flag(), np.array([(30, 30), (65, 65)]), np.array([1, 0.5]), GOLD, alphas=[255, 160]
    ),
    "veil": lambda canvas: canvas.fill(GOLD, (10, 20, 50, 60), 100),
    "upright lines": lambda canvas: [canvas.line(GOLD, (9, 9 * w), (90, 9 * w), w) for w in (1, 2, 3, 4)],
    "lines": lambda canvas: canvas.lines(GOLD, [(10, 10), (90, 30), (40, 90)], 5, closed=True),
    "polygon": lambda canvas: canvas.polygon(GOLD, [(10, 10), (90, 30), (40, 90)]),
    "disc": lambda canvas: canvas.circle(GOLD, (50, 50), 20),
    "rim": lambda canvas: canvas.circle(GOLD, (50, 50), 30, 4),
    "wide rim": lambda canvas: canvas.circle(GOLD, (0, 0), 80, 6),
    "arc": lambda canvas: canvas.arc(GOLD, (50, 50), 30, 8, 250, 160),
    "clipped": clipped,
}


def test_pictures_and_shapes_look_the_same_on_both(open_app):
    with open_app("gpu", (160, 120)) as app:
        for name, drawing in DRAWINGS.items():
            shown = []
            for canvas in (SoftwareCanvas(pygame.Surface(app.size)), app.canvas):
                canvas.fill((90, 90, 90))
                drawing(canvas)
                shown.append(pixels(canvas.snapshot()))
            drawn, differs = (np.abs(shown[0] - other).sum() for other in (90, shown[1]))
            assert differs < 0.15 * drawn, name


@pytest.mark.parametrize("screen", ["menu", "reach", "studio"])
def test_screens_look_the_same_on_both(open_app, screen):
    shown = []
    for renderer in ("software", "gpu"):
        with open_app(renderer, (480, 270)) as app:
            opener = {"menu": MenuScene, "studio": tools.studio}.get(screen)
            app.push(opener(app) if opener else GameScene(app, screen))
            app.step(2)
            shown.append(pixels(app.surface))
    differs = np.abs(shown[0] - shown[1]).max(axis=2)
    assert shown[0].std() > 20 and differs.mean() < 3 and (differs > 60).mean() < 0.01


def test_a_new_picture_is_never_taken_for_one_that_has_died(canvas):
    for level in range(0, 250, 2):  # more than an atlas holds
        picture = pygame.Surface((900, 90))
        picture.fill((level, 0, 0))
        canvas.draw(picture, (level, 0))
        del picture
    assert pixels(canvas.snapshot())[0, :250:2, 0].tolist() == list(range(0, 250, 2))


def test_a_card_that_is_reset_is_opened_again(open_app):
    with open_app("gpu") as app:
        app.push(Blank(app, GOLD))
        app.step()
        before = app.canvas
        pygame.event.post(pygame.Event(pygame.RENDER_DEVICE_RESET))
        app.step()
        assert isinstance(app.canvas, GpuCanvas) and app.canvas is not before
        assert app.surface.get_at((9, 9))[:3] == GOLD


@pytest.mark.parametrize(("failures", "back_end"), [(1, GpuCanvas), (99, SoftwareCanvas)])
def test_a_card_that_fails_loses_no_frame_and_is_given_up_if_it_goes_on(
    open_app, monkeypatch, failures, back_end
):
    draw, faults = device.GpuTexture.draw, iter(range(failures))

    def failing(*args):
        if next(faults, None) is not None:
            raise device.DeviceError("device removed")
        draw(*args)

    with open_app("gpu") as app:
        app.push(Blank(app, GOLD))
        monkeypatch.setattr(device.GpuTexture, "draw", failing)
        app.step()
        assert isinstance(app.canvas, back_end) and app.surface.get_at((9, 9))[:3] == GOLD


@pytest.mark.parametrize(
    ("chip", "pixels_per_s", "back_end"),
    [
        ("Radeon", 0, GpuCanvas),
        ("llvmpipe", 1e12, SoftwareCanvas),
        ("", 1e12, GpuCanvas),
        ("", 1e8, SoftwareCanvas),
    ],
)
def test_auto_takes_only_a_real_card(open_app, monkeypatch, chip, pixels_per_s, back_end):
    monkeypatch.setattr(opening, "has_card", lambda: True)
    monkeypatch.setattr(device.Device, "chip", lambda self: chip)
    monkeypatch.setattr(device.Device, "_pixels_per_s", lambda self: pixels_per_s)
    with open_app("gpu") as app:
        if app.canvas.device.driver == "metal":
            pytest.skip("Metal is never emulated")
        window, canvas = opening.open_canvas(lambda: pygame.Window(size=(64, 64), hidden=True), "auto", False)
        if isinstance(canvas, GpuCanvas):
            canvas.device.close()
        window.destroy()
    assert isinstance(canvas, back_end)


def test_with_no_card_auto_draws_in_software_and_gpu_says_why_not(monkeypatch):
    monkeypatch.setattr(opening, "has_card", lambda: True)
    monkeypatch.setenv("SDL_RENDER_DRIVER", "software")
    with App(WindowOptions(size=(160, 120))) as app:
        assert (app.canvas.name, app.canvas.remark) == ("software", "SDL has no accelerated driver")
    with pytest.raises(InputError, match="--renderer gpu: no graphics card"):
        App(WindowOptions(size=(160, 120), renderer="gpu"))


def test_the_speed_test_does_not_time_a_copy_of_the_frame(open_app, monkeypatch):
    read, copied = device.Device.read, []

    def read_as_direct3d_9(self, size):
        copied.append(self._renderer.target.get_rect().size)
        return read(self, size)

    with open_app("gpu") as app:
        monkeypatch.setattr(device.Device, "read", read_as_direct3d_9)
        assert app.canvas.device._pixels_per_s() > 0 and set(copied) == {(1, 1)}
