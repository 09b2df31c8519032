"""The options of every command that reads a camera: how its pictures are turned, and which eye is read."""

import argparse
from typing import Literal

from game.core.settings import OPTIONS

Rotation = Literal["auto"] | int  # degrees clockwise
ROTATIONS: tuple[Rotation, ...] = ("auto", 0, 90, 180, 270)


def add_rotation_argument(parser: argparse._ActionsContainer, default: Rotation | None = None) -> None:
    parser.add_argument(
        "--camera-rotation",
        type=lambda text: int(text) if text.isascii() and text.isdigit() else text,
        choices=ROTATIONS,
        default=default,
        help="degrees to turn the camera's picture clockwise (default auto: until a face is upright)",
    )


def add_eye_argument(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--eye", choices=OPTIONS["eye"], help="the player's own eye to read (default: the setting)"
    )
