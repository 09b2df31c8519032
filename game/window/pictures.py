"""Saves a surface."""

import io
from pathlib import Path

import pygame


def write_picture(surface: pygame.Surface, path: Path) -> None:
    # Given a file's name, pygame says nothing when the disk is full.
    # It also keeps a reference to any stream, so only closing that frees its memory.
    with io.BytesIO() as encoded:
        pygame.image.save(surface, encoded, path.suffix.lower())
        path.write_bytes(encoded.getvalue())
