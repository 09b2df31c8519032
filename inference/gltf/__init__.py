"""Reads, poses, draws and writes a glTF or VRM model."""

from contextlib import suppress
from pathlib import Path

MODEL_SUFFIXES = (".glb", ".gltf", ".vrm")
# These are not read, but are told apart so that the user hears how to convert them.
UNREAD_SUFFIXES = (".fbx", ".blend", ".obj", ".dae", ".usdz", ".pmx")


def is_model(path: Path) -> bool:
    """By its first bytes, or else its ending."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                if file.read(12).startswith((b"glTF", b"Kaydara FBX")):
                    return True
    return path.suffix.lower() in (*MODEL_SUFFIXES, *UNREAD_SUFFIXES)
