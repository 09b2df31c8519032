from fractions import Fraction

import numpy as np
import pygame
import pytest
from PIL import Image

from game.clips import Clip
from game.tools.inbetween_editor.scene import InbetweenEditorScene
from game.tools.inbetween_editor.sketchbook import Sketchbook
from game.window import App
from game.window.options import WindowOptions
from tests.inbetween.art import awkward_frames, ball, centre, sketch_of


def draw_circle(app, editor, x, y, radius):
    table = editor.board.table
    points = (complex(x + 0.5, y + 0.5) + radius * np.exp(1j * np.linspace(0, 6.3, 40))) * table.width / 80
    places = [(round(table.x + point.real), round(table.y + point.imag)) for point in points]
    app.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=places[0], button=1))
    for place in places:
        app.post(pygame.Event(pygame.MOUSEMOTION, pos=place, rel=(0, 0), buttons=(1, 0, 0)))
    app.post(pygame.Event(pygame.MOUSEBUTTONUP, pos=places[-1], button=1))


def test_a_designer_draws_undoes_loads_and_keeps(tmp_path):
    kept = []
    Image.fromarray(sketch_of(ball(40, 38))).save(tmp_path / "low.png")
    with App(WindowOptions(headless=True, size=(960, 540))) as app:
        editor = InbetweenEditorScene(
            app, Clip.from_frames([ball(34), ball(46)], 120, {"roll": [0, 1]}), kept.append
        )
        app.push(editor)

        def painted_height():
            app.step(ticks=4)
            return centre(editor.easel.frames[1])[1]

        assert painted_height() == pytest.approx(32, abs=1)
        draw_circle(app, editor, 40, 25, 12)
        assert painted_height() == pytest.approx(25, abs=1.2)
        app.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_z, mod=pygame.KMOD_LCTRL, unicode=""))
        assert painted_height() == pytest.approx(32, abs=1)
        editor.drop(tmp_path / "missing.png")
        editor.drop(tmp_path / "low.png")
        assert painted_height() == pytest.approx(38, abs=1.2)
        editor.back()
        assert editor.ui.modal and app.scene is editor
        editor.keep()
    (clip,) = kept
    assert clip.tags == {"roll": [0, 1, 2, 3, 4]} and clip.durations_ms == [30, 30, 30, 30, 120]
    assert centre(clip.frames[2])[1] == pytest.approx(38, abs=1.2)


def test_erasing_can_be_undone_and_redone():
    book, page = Sketchbook((32, 32)), (0, 1, Fraction(1, 2))
    book.begin(page)
    book.stroke(page, (-50, 10), (900, 10), 2, erase=False)
    book.begin(page)
    book.stroke(page, (100, 10), (100, 10), 9, erase=True)
    assert book.pages[page][10, [0, 100, -1]].tolist() == [255, 0, 255]
    assert book.history.undo()[0] == page and book.pages[page][10].all()
    assert book.history.redo()[0] == page and not book.pages[page][10, 100]


def test_the_keys_step_together_within_their_tag():
    clip = Clip.from_frames([ball(x) for x in (30, 34, 38, 42)], 80, {"rest": [0], "roll": [1, 2, 3]})
    with App(WindowOptions(headless=True, size=(640, 360))) as app:
        editor = InbetweenEditorScene(app, clip, print, frame=1)
        pairs = []
        for key in (pygame.K_RIGHTBRACKET, pygame.K_RIGHTBRACKET, pygame.K_LEFTBRACKET):
            editor.handle(pygame.Event(pygame.KEYDOWN, key=key, mod=0))
            pairs.append((editor.first, editor.last))
        editor.jobs.close()
    assert pairs == [(2, 3), (3, 1), (2, 3)]


def test_n_goes_to_the_one_gap_that_needs_a_sketch():
    with App(WindowOptions(headless=True, size=(640, 360))) as app:
        editor = InbetweenEditorScene(app, Clip.from_frames(awkward_frames(), 80), print)
        app.push(editor)
        app.step(ticks=8)
        assert set(editor.easel.verdicts.values()) == {"followed"}
        app.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_n, mod=0, unicode="n"))
        app.step(ticks=3)
        assert (editor.first, editor.last, editor.easel.verdicts[1]) == (1, 2, "lost")
