"""Small clips and sheets of our own, for tests."""

import numpy as np
from PIL import Image, ImageDraw

from game.clips import Clip


def walker(count=6, size=(32, 40), lean=0):
    """A figure that faces right and swings its legs in place."""
    width, height = size
    frames = []
    for index in range(count):
        swing = np.sin(2 * np.pi * index / count + 0.4) * (0.28 if not lean else 0.04) * width
        image = Image.new("RGBA", size)
        draw = ImageDraw.Draw(image)
        hip = (width / 2, 0.62 * height)
        for side, colour in ((1, (40, 60, 150, 255)), (-1, (70, 100, 210, 255))):
            draw.line([hip, (width / 2 + side * swing, height - 4)], colour, max(2, width // 10))
        draw.rectangle(
            [0.38 * width, 0.3 * height, 0.62 * width, 0.64 * height], (220, 70 + 9 * (index % 8), 60, 255)
        )
        draw.ellipse(
            [0.36 * width, 0.06 * height + lean, 0.74 * width, 0.33 * height + lean], (250, 210, 170, 255)
        )
        frames.append(np.array(image))
    return frames


def walker_clip():
    """With partial alpha, a held frame, uneven timing, and tags that play in three ways."""
    frames = walker(5)
    frames[1][:3, :3] = (10, 200, 30, 90)
    frames.insert(3, frames[2].copy())
    tags = {"run": [0, 1, 2, 3, 2, 1], "идти": [5, 4], "odd": [4, 0, 5]}
    return Clip.from_frames(frames, [40, 50, 120, 120, 70, 330], tags, "walker")


def sheet_of(frames, columns, margin=0, spacing=0, backdrop=None):
    height, width = frames[0].shape[:2]
    rows = -(-len(frames) // columns)
    size = [
        count * (side + spacing) - spacing + 2 * margin for count, side in ((columns, width), (rows, height))
    ]
    sheet = Image.new("RGBA", tuple(size), (*backdrop, 255) if backdrop else 0)
    for index, frame in enumerate(frames):
        row, column = divmod(index, columns)
        corner = (margin + column * (width + spacing), margin + row * (height + spacing))
        sheet.alpha_composite(Image.fromarray(frame), corner)
    return np.array(sheet)


def save(path, pixels):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, "PNG")
    return path


def same_frames(clip, frames):
    return len(clip.frames) == len(frames) and all(map(np.array_equal, clip.frames, frames))
