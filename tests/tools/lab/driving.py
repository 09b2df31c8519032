"""Works the lab as a designer would."""

import time

import pygame

from game.ui.widget import read
from tests.clips.samples import walker

FRAMES = walker(8) + walker(4, lean=1)


def wait(lab, ticks):
    """Runs without drawing, which is most of the cost."""
    for _ in range(ticks):
        lab.update(1 / 60)
    lab.app.step()


def until(lab, condition):
    deadline_s = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline_s
        time.sleep(0.01)
        lab.app.step()


def widget(lab, name):
    ui = lab.ui.dialog.ui if lab.ui.dialog else lab.ui
    shown = (each for top in ui.widgets for each, _, _ in top.walk(lab.app.surface.get_rect()))
    return next(
        each for each in shown if name == (getattr(each, "label", None) or read(getattr(each, "text", None)))
    )


def click(lab, name, page=None, across=0.5):
    lab.tabs.current = page or lab.tabs.current
    lab.app.step()
    rect = widget(lab, name).rect
    lab.app.click((rect.x + across * rect.width, rect.bottom - 5))
    lab.app.step()


def enter(lab, text):
    lab.app.press(pygame.K_a, pygame.KMOD_CTRL)
    lab.app.post(pygame.Event(pygame.TEXTINPUT, text=text))
    lab.app.press(pygame.K_RETURN)
    lab.app.step(2)


def steer(lab, fractions, pane=0):
    rect = lab.session.panes.shown[pane].rect
    lab.app.pointer.move_to((rect.x + fractions[0] * rect.width, rect.y + fractions[1] * rect.height))
    lab.app.step()


def tag(lab, text):
    click(lab, "Add a tag…", "Art")
    enter(lab, text)


def hold(lab, key, ticks):
    lab.app.post(pygame.Event(pygame.KEYDOWN, key=key, mod=0))
    lab.app.step()
    wait(lab, ticks)
    lab.app.post(pygame.Event(pygame.KEYUP, key=key, mod=0))
    lab.app.step()
