"""Generated drawings whose joints are known, and what a phone or a webcam makes of them."""

import io

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from assets.source.crayon import Crayon, oval, sausage
from inference.puppet.puppet import LIMBS

STYLES = ("stick", "skirt", "person", "blob", "tadpole")
LIMB_JOINTS = [joint for joints in LIMBS.values() for joint in joints]
SIZE = (600, 800)


def rgba(image):
    return np.asarray(image.convert("RGBA"))


def right_joints(found, true, names=LIMB_JOINTS):
    """Whether each limb joint is within a tenth of the diagonal of the box around the true joints."""
    points = np.array(list(true.values()))
    tolerance = np.hypot(np.ptp(points.real), np.ptp(points.imag)) / 10
    return [name in found and abs(found[name] - true[name]) <= tolerance for name in names]


def figure(style, seed=0, pencil=False):
    """A picture and its joints."""
    rng = np.random.default_rng([seed, STYLES.index(style)])
    some = rng.uniform
    crayon = Crayon(SIZE, seed, *(((205, 205, 205), 2) if pencil else ((40, 36, 60), some(3, 7))))
    coloured = not pencil and rng.random() < 0.6

    def colour():
        return tuple(rng.integers(40, 250, 3).tolist()) if coloured else None

    is_round = style in ("blob", "tadpole")
    head_px = some(100, 135) if is_round else some(40, 105)
    head = 300 + 1j * (100 + head_px)
    neck = head + 1j * head_px
    pelvis = neck - 0.12j * head_px if is_round else neck + 1j * some(130, 210)
    chest = head + 0.1j * head_px if is_round else neck + 1j * some(22, 45)
    half = {"stick": 0, "skirt": some(20, 34), "person": some(40, 62)}.get(style, 0.97 * head_px)
    hip_px = {"stick": 0, "skirt": some(22, 36), "person": 0.55 * half}.get(style, 0.4 * head_px)
    radius = some(11, 20) if style in ("person", "blob") or (style == "skirt" and rng.random() < 0.5) else 0
    joints = {"head": head, "chest": chest, "pelvis": pelvis}
    arm_px, leg_px, skin, shoes = some(55, 80), some(60, 100), colour(), rng.random() < 0.6
    for side, out in (("l_", 1), ("r_", -1)):
        raised, splayed = (
            some(0.75 if style == "skirt" else 0.35, 1.7 if head_px > 70 and not is_round else 2.1),
            some(0.02, 0.3),
        )
        raised, splayed = max(raised, 0.9 * is_round), splayed + 0.25 * (style == "stick")
        for name, root, length, angle in (
            ("arm", chest + out * half, arm_px, raised),
            ("leg", pelvis + out * hip_px, leg_px, splayed),
        ):
            turns = np.array([angle, angle + some(-0.2, 0.5 if name == "arm" else 0.1)])
            points = root + np.append(0, np.cumsum(1j * length * np.exp(-1j * out * turns)))
            joints |= zip(LIMBS[side + name], points, strict=True)
            onward = (points[2] - points[1]) / length
            if radius:
                crayon.shape(sausage(points, radius), skin)
            else:
                crayon.line(points)
            if name == "leg" and shoes:
                crayon.shape(oval(points[2] + out * 16 + 8j, 28, 13), colour())
            elif name == "arm":
                for turn in (-0.7, 0, 0.7):
                    crayon.line(points[2] + onward * np.exp(1j * turn) * np.array([radius, radius + 20]))
    if style == "stick":
        crayon.line([neck, pelvis])
    elif not is_round:
        hem = some(70, 105) if style == "skirt" else half
        crayon.shape([neck - half, neck + half, pelvis + hem + 14j, pelvis - hem + 14j], colour())
    for turn in np.linspace(-0.9, 0.9, rng.integers(0, 8)):
        crayon.line(head - 1j * np.exp(1j * turn) * np.array([head_px, head_px + some(15, 45)]))
    crayon.shape(oval(head, head_px, head_px), colour())
    for out in (1, -1):
        crayon.dot(head + head_px * (0.35 * out - 0.15j), 6)
    crayon.line(oval(head, 0.5 * head_px, 0.55 * head_px, 30, 150))
    return crayon.image, joints


def photo(image, seed=0, shadow=False, ruled=False, clutter=False, desk=False):
    """The same drawing in the same place, under a lamp, with a sensor's noise and JPEG's."""
    rng = np.random.default_rng(seed)
    width, height = image.size
    paper = Image.new("RGB", image.size, "white")
    pen = ImageDraw.Draw(paper)
    if ruled:
        slope_px = rng.uniform(-25, 25)
        for y in range(-30, height + 30, int(rng.integers(24, 40))):
            pen.line([(0, y), (width, y + slope_px)], (165, 195, 230), 2)
        pen.line([(60, 0), (60 - slope_px, height)], (235, 150, 160), 2)
    if clutter:
        pen.text((40, height - 85), "Sam, age 6", (50, 50, 60), font_size=34)
        pen.line([(width - 130, height), (width, height - 220)], (210, 60, 40), 22)
        pen.circle((70, 70), 26, (240, 190, 40))
    pixels = np.asarray(image) * (np.asarray(paper) / 255)
    down, across = np.mgrid[:height, :width]
    if desk:
        off_page = (np.abs(across - width / 2 + 0.02 * (down - height / 2)) > 0.47 * width) | (
            np.abs(down - height / 2) > 0.47 * height
        )
        pixels[off_page] = (110, 74, 46) * (1 + 0.15 * np.sin(down / 5))[off_page, None]
    light = 0.85 - 0.2 * across / width - 0.1 * down / height
    if shadow:
        edge = (across - width * rng.uniform(0.3, 0.7)) + rng.uniform(-1, 1) * (down - height / 2)
        light *= 1 - 0.45 * ndimage.gaussian_filter((edge > 0) * 1.0, 10)
    pixels = ndimage.gaussian_filter(pixels * light[..., None] * (1, 0.96, 0.88), (0.7, 0.7, 0))
    encoded = io.BytesIO()
    Image.fromarray((pixels + rng.normal(0, 2, pixels.shape)).clip(0, 255).astype(np.uint8)).save(
        encoded, "JPEG", quality=85
    )
    return Image.open(encoded)
