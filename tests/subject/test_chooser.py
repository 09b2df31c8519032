"""Choosing in the lab, and the offer of the model."""

import pygame
import pytest

from game.clips.exports import export_clip
from game.menu import tools
from game.textures.feel import Feel, load_feel, save_feel
from game.textures.inbetweens.generated import Generated
from game.tools.lab.chooser import work
from game.tools.play import PlayScene
from game.ui import model_offer
from game.ui.model_offer import ModelOffer
from game.ui.widget import read
from game.ui.widgets import Button
from game.window import App, WindowOptions, clip_loading
from tests.subject.filming import BLUE, RED, filmed
from tests.subject.test_triage import ground, scene
from tests.window.harness import notices


@pytest.fixture
def path(tmp_path):
    work._cutter.cache_clear()
    save_feel(tmp_path / "walker", Feel(transitions="fade", cutout="none"))
    return export_clip(filmed(count=10, shake_px=0.3, hat=True)[0], tmp_path / "walker")[0]


@pytest.fixture
def app():
    with App(WindowOptions(headless=True, size=(960, 540), seed=0)) as opened:
        opened.exact = False  # as with somebody at the window
        yield opened


def press(app, text):
    ui = app.scene.ui.dialog.ui if app.scene.ui.dialog else app.scene.ui
    button = next(
        each for each, *_ in ui._placed() if isinstance(each, Button) and read(each.text).startswith(text)
    )
    app.click(button.rect.center)
    frames(app)


def frames(app):
    for _ in range(3):
        app._frame(1, watched=False)


def mouse(app, start, end, button=pygame.BUTTON_LEFT):
    place = app.scene.viewer.place
    start, end = (tuple(pygame.Vector2(at) * place.width / 240 + place.topleft) for at in (start, end))
    app.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=start, button=button))
    app.post(pygame.Event(pygame.MOUSEMOTION, pos=end, rel=(0, 0), buttons=(1, 0, 0)))
    app.post(pygame.Event(pygame.MOUSEBUTTONUP, pos=end, button=button))
    frames(app)


def test_a_box_clicks_and_a_trim_are_used_and_saved(app, path, network):
    app.push(lab := tools.lab(app, path))
    frames(app)
    press(app, "Subject")
    choosing = app.scene.choosing
    assert choosing.proposed and choosing.complete

    def go_to(frame):
        choosing.go_to(frame)
        frames(app)

    go_to(2)
    mouse(app, (150, 122), (90, 59))
    assert (
        choosing.choice.marks[0].box == (90, 59, 60, 63) and choosing.overlay(2) and not choosing.overlay(3)
    )
    press(app, "Follow it")
    go_to(6)
    bare = choosing.overlay(6).box[1]
    mouse(app, (120, 52), (120, 52))
    assert choosing.overlay(6).box[1] < bare - 8 and choosing.overlay(5) and not choosing.overlay(7)
    mouse(app, (120, 51), (120, 51), pygame.BUTTON_RIGHT)
    assert choosing.overlay(6).box[1] == pytest.approx(bare, abs=2)
    press(app, "Undo")
    go_to(8)
    press(app, "End here")
    press(app, "Use it")
    saved = load_feel(path)
    assert app.scene is lab and lab.session.source.texture.cutout == saved.cutout == "subject"
    assert saved.subject.trim == (0, 8) and [len(mark.keep) for mark in saved.subject.marks] == [0, 1]


@pytest.mark.parametrize("open_screen", [PlayScene, tools.lab])
@pytest.mark.parametrize("answer", ["Download", "Not now"])
def test_a_window_offers_the_model_and_fetches_it_only_when_asked(
    app, path, open_screen, answer, install, monkeypatch
):
    fetched = []
    monkeypatch.setattr(clip_loading, "bake", lambda *_: Generated())
    monkeypatch.setattr(model_offer, "download_weights", lambda: fetched.append(install()))
    save_feel(path, Feel(transitions="fade"))
    app.push(scene := open_screen(app, path))
    frames(app)
    assert any(isinstance(each, ModelOffer) for each, *_ in scene.ui.dialog.ui._placed()) and not fetched
    press(app, answer)
    texture = scene.crowd.texture if open_screen is PlayScene else scene.session.source.texture
    assert not scene.ui.modal and len(fetched) == (answer == "Download")
    assert (texture.cutout == "subject") == bool(fetched)
    assert any("models subject" in text for text in notices(app)) != bool(fetched)


def test_play_offers_another_likely_subject_and_one_click_steers_it(app, tmp_path, network, monkeypatch):
    monkeypatch.setattr(clip_loading, "bake", lambda *_, **__: Generated())
    clip = scene(ground((120, 130, 120), 8), (RED, 50), (BLUE, 110), count=12)
    app.push(play := PlayScene(app, export_clip(clip, tmp_path / "two")[0]))
    frames(app)

    def is_red():
        rgba = play.crowd.texture.cutouts[5]
        return rgba[..., 0].sum() > rgba[..., 2].sum()

    first, (card,) = is_red(), play.ui.widgets
    app.click(card.rect.center)
    frames(app)
    assert is_red() != first and len(play.ui.widgets) == 1
