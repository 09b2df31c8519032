"""Reads a BVH file of any rig into world positions and rotations, in the file's own units and axes."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from inference.posing.geometry import IDENTITY, Array, from_rotation_vectors, turn
from inference.support.errors import InputError
from inference.support.text import decode_text

_MOST_JOINTS, _DEEPEST = 5000, 500  # a film rig with a face and hair has about a thousand joints
_CHANNEL = re.compile(r"([xyz])(position|rotation|scale)")
_MOTION = re.compile(
    r"^[ \t}]*MOTION\s+Frames\s*:?\s*(\d{1,12})\s+Frame\s*Time\s*:?\s*(\S+)", re.IGNORECASE | re.MULTILINE
)


@dataclass(frozen=True)
class Bvh:
    """Joints come after their parents; a root's parent is -1. An end site is a joint with no name."""

    names: list[str]
    parents: list[int]
    offsets: Array  # (J, 3)
    points: Array  # (F, J, 3)
    frames: Array  # (F, J, 3, 3)
    fps: float


@dataclass
class _Joint:
    name: str
    parent: int
    offset: list[float] = field(default_factory=lambda: [0.0] * 3)
    channels: list[tuple[int, str]] = field(default_factory=list)


def parse_bvh(data: bytes) -> Bvh:
    """Raises InputError with the line at fault; the caller adds the file's name."""
    text = _decode(data)
    if not re.search(r"^\s*HIERARCHY\b", text[:4096], re.IGNORECASE | re.MULTILINE):
        raise InputError("not a BVH file: it does not start with HIERARCHY")
    motion = _MOTION.search(text)
    if motion is None:
        raise InputError("no MOTION section with 'Frames:' and 'Frame Time:'; the file may be cut short")
    joints = _hierarchy(text[: motion.start()] + "}" * motion[0].count("}"))
    line = text.count("\n", 0, motion.end()) + 1
    frame_s = _number(motion[2], line)
    if not 1e-5 <= frame_s <= 1e3:
        raise InputError(f"line {line}: 'Frame Time: {motion[2]}' is not a usable number of seconds")
    width = sum(len(joint.channels) for joint in joints)
    points, frames = _pose(joints, _values(text[motion.end() :], line, int(motion[1]), width))
    names, parents = [joint.name for joint in joints], [joint.parent for joint in joints]
    return Bvh(names, parents, np.array([joint.offset for joint in joints]), points, frames, _rate(frame_s))


def _decode(data: bytes) -> str:
    text = decode_text(data)
    return re.sub(r"\r+\n?", "\n", text).rstrip("\0\x1a") if "\r" in text else text.rstrip("\0\x1a")


def _rate(frame_s: float) -> float:
    # Exporters round the frame time: .03333 means 30 frames a second.
    fps = 1 / frame_s
    return float(round(fps)) if abs(fps - round(fps)) < 5e-4 * fps else fps


def _number(word: str, line: int) -> float:
    try:
        value = float(word.replace(",", "."))
    except ValueError:
        value = math.nan
    if not abs(value) < 1e12:
        raise InputError(f"line {line}: expected a finite number, not {word[:30]!r}")
    return value


def _words(header: str) -> Iterator[tuple[int, str]]:
    """Each word with its line. What follows ROOT or JOINT is one word, as names may hold spaces."""
    for line, text in enumerate(header.split("\n"), 1):
        if text.lstrip().startswith(("#", "//")):
            continue
        for match in re.finditer(r"(?i)\b(ROOT|JOINT|END)\b([^{}]*)|[{}]|[^\s{}]+", text):
            yield line, (match[1] or match[0]).upper()
            if match[1]:
                yield line, match[2].strip()


def _hierarchy(header: str) -> list[_Joint]:
    joints: list[_Joint] = []
    open_joints: list[int] = []
    words = _words(header)
    line = 1
    for line, word in words:
        if word in ("ROOT", "JOINT", "END"):
            if len(joints) == _MOST_JOINTS or len(open_joints) == _DEEPEST:
                raise InputError(
                    f"line {line}: over the limit of {_MOST_JOINTS:,} joints, {_DEEPEST} deep; export the body alone"
                )
            name = next(words)[1] or f"joint {len(joints)}"
            joints.append(_Joint("" if word == "END" else name, open_joints[-1] if open_joints else -1))
        elif word == "{" and joints:
            open_joints.append(len(joints) - 1)
        elif word == "}" and open_joints:
            open_joints.pop()
        elif word == "OFFSET" and open_joints:
            joints[open_joints[-1]].offset = [_number(next(words, (0, ""))[1], line) for _ in range(3)]
        elif word == "CHANNELS" and open_joints:
            count = int(_number(next(words, (0, ""))[1], line))
            joints[open_joints[-1]].channels = [_channel(next(words, (0, ""))[1], line) for _ in range(count)]
        elif word != "HIERARCHY":
            raise InputError(f"line {line}: did not expect {word[:30]!r} here")
    if open_joints or not joints:
        raise InputError(f"line {line}: the hierarchy ends before its joints are closed")
    return joints


def _channel(word: str, line: int) -> tuple[int, str]:
    match = _CHANNEL.fullmatch(word.lower())
    if match is None:
        raise InputError(f"line {line}: {word[:30]!r} is not a channel such as Xposition or Zrotation")
    return "xyz".index(match[1]), match[2]


def _values(text: str, first_line: int, count: int, width: int) -> Array:
    if count == 0 or width == 0:
        raise InputError("it holds a skeleton but no frames of motion")
    try:
        values = np.array(text.split(), float)
    except ValueError:
        values = np.array([math.nan])
    if not (np.abs(values) < 1e12).all():
        rows = enumerate(text.split("\n"), first_line)
        values = np.array([_number(word, line) for line, row in rows for word in row.split()])
    # Some exporters count one frame more or fewer than they write.
    if len(values) % width or len(values) // width < max(count - 1, 1):
        raise InputError(
            f"{count} frames of {width} channels need {count * width} numbers, but there are {len(values)}; "
            "the file may be cut short"
        )
    return values.reshape(-1, width)


def _positions_are_shifts(joints: list[_Joint], values: Array) -> bool:
    """Most exporters write a joint's whole offset in its position channels. MakeHuman writes the change."""
    columns = iter(values.mean(0))
    votes = []
    for joint in joints:
        channels = [(axis, kind, next(columns)) for axis, kind in joint.channels]
        position = {axis: value for axis, kind, value in channels if kind == "position"}
        if len(position) == 3 and joint.parent >= 0 and any(joint.offset):
            votes.append(math.hypot(*position.values()) < math.hypot(*joint.offset) / 2)
    return len(votes) > 3 and sum(votes) > len(votes) / 2


def _pose(joints: list[_Joint], values: Array) -> tuple[Array, Array]:
    points, frames = np.empty((len(values), len(joints), 3)), np.empty((len(values), len(joints), 3, 3))
    columns = iter(values.T)
    adding = _positions_are_shifts(joints, values)
    for index, joint in enumerate(joints):
        offset, rotation = np.tile(joint.offset, (len(values), 1)), IDENTITY
        for axis, kind in joint.channels:
            column = next(columns)
            if kind == "position" and adding and joint.parent >= 0:
                offset[:, axis] += column
            # A position replaces the offset, except where an exporter fills an unused channel with zeros.
            elif kind == "position" and (joint.parent < 0 or column.any()):
                offset[:, axis] = column
            elif kind == "rotation" and column.any():
                rotation = rotation @ from_rotation_vectors(np.radians(column)[:, None] * IDENTITY[axis])
        if joint.parent >= 0:
            offset = points[:, joint.parent] + turn(frames[:, joint.parent], offset)
            rotation = frames[:, joint.parent] @ rotation
        points[:, index], frames[:, index] = offset, rotation
    return points, frames
