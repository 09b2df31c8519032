"""Saves a surface."""

import io
from pathlib import Path

import pygame


def write_picture(surface: pygame.Surface, path: Path) -> None:
    # Given a file's name, pygame says nothing when the disk is full.
    encoded = io.BytesIO()
    pygame.image.save(surface, encoded, path.suffix.lower())
    path.write_bytes(encoded.getvalue())
