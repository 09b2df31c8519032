"""Made-up footage whose true motion is known."""

import cv2
import numpy as np

from game.clips import Clip

FRAME_MS = 1000 / 30


def wander(count, size, speed_px_s=90.0, pause_s=(0.3, 1.0), seed=0, margin_px=20):
    """Rows of x, y, heading and gait phase: walks of a few seconds between pauses."""
    rng = np.random.default_rng(seed)
    point, heading, phase, speed = complex(*size) / 2, 0.0, 0.0, 0.0
    rows = []
    while len(rows) < count:
        goal = complex(*rng.uniform((margin_px, margin_px), np.subtract(size, margin_px)))
        pause = round(rng.uniform(*pause_s) * 30) if rng.random() < 0.5 else 0
        pace = speed_px_s * rng.uniform(0.7, 1.3)
        for wanted in [pace] * 90 + [0.0] * pause:
            if wanted and abs(goal - point) < margin_px:
                continue
            speed += (wanted - speed) * 0.25
            heading += (
                np.clip(np.angle((goal - point) * np.exp(-1j * heading)), -0.2, 0.2) * speed / speed_px_s
            )
            point += speed / 30 * np.exp(1j * heading)
            phase += speed / 30 * 0.25
            rows.append((point.real, point.imag, heading, phase))
    return np.array(rows[:count])


def paint_bug(image, row, length_px, colour):
    x, y, heading, phase = row
    tail = complex(x, y) - 0.75 * length_px * np.exp(1j * (heading + 0.25 * np.sin(phase)))
    centre = (round(x * 16), round(y * 16))
    axes = (round(length_px * 8), round(length_px * 3.5))
    cv2.ellipse(image, centre, axes, np.degrees(heading), 0, 360, colour, -1, cv2.LINE_AA, 4)
    cv2.line(image, centre, (round(tail.real * 16), round(tail.imag * 16)), colour, 2, cv2.LINE_AA, 4)
    return image


def floor(size, seed=0):
    blotches = np.random.default_rng(seed).normal(150, 12, (9, 12, 1)) + np.array([6, 0, -8])
    return cv2.resize(blotches, size, interpolation=cv2.INTER_CUBIC).astype(np.uint8)


def film(path, scene, length_px=22, colour=(40, 30, 30), noise=2.0):
    """Yields an RGB frame for each row of `path`."""
    grain = np.random.default_rng(1).normal(0, noise, (7, *scene.shape)).round().astype(np.int16)
    for at, row in enumerate(path):
        yield cv2.add(paint_bug(scene.copy(), row, length_px, colour), grain[at % 7], dtype=cv2.CV_8U)


def bug_clip(count=500, size=(200, 150), **look):
    path = wander(count, size)
    return Clip.from_frames(film(path, floor(size), **look), FRAME_MS, name="bug"), path


def walker(stride_px=6, tags=("run", "idle"), faces_left=False):
    """A figure drawn in place at 10 fps, whose planted foot slides back `stride_px` a frame."""
    frames, named = [], {}
    for tag in tags:
        named[tag] = list(range(len(frames), len(frames) + (8 if tag == "run" else 3)))
        for step in range(len(named[tag])):
            image = np.zeros((80, 80, 4), np.uint8)
            image[10 + step % 3 : 55, 32:48] = (200, 60, 40, 255)
            image[16:22, 48:56] = (240, 200, 150, 255)
            for leg in (0, 4):
                at = (step + leg) % 8 if tag == "run" else 2
                x, y = (46 - stride_px * at, 76) if at < 5 else (46 - stride_px * (8 - at), 66)
                cv2.line(image, (40, 52), (x + 4, y - 4), (30, 30, 90, 255), 3)
                image[y - 4 : y, x : x + 10] = (20, 20, 20, 255)
            frames.append(image[:, ::-1] if faces_left else image)
    return Clip.from_frames(frames, 100, named, name="walker")


def pendulum(count=75, period=24):
    frames = []
    for at in range(count):
        image = floor((96, 96))
        x = 48 + 12 * np.sin(2 * np.pi * at / period)
        cv2.circle(image, (round(x * 16), 60 * 16), 20 * 16, (250, 220, 60), -1, cv2.LINE_AA, 4)
        frames.append(image)
    return Clip.from_frames(frames, FRAME_MS, name="pendulum")
