"""The subject's picture in every frame, kept packed and unpacked on demand."""

import io
import struct
import zlib
from dataclasses import dataclass

import numpy as np

# Width and height follow these marks. No JPEG starts with one.
_INDEXED = b"\0I"
_SPARSE = b"\0S"
_HEADER = struct.Struct("<2sHH")


@dataclass(frozen=True, eq=False)
class Cutouts:
    """A sequence of tightly cropped RGBA pictures with straight alpha."""

    packed: tuple[bytes, ...]
    corners: np.ndarray  # (N, 2), each picture's top left from the sprite's centre, in source px
    zoom: float  # source px in one stored px
    palette: np.ndarray | None = None  # (256, 4) RGBA, if the pictures are packed as indices into one

    def __len__(self) -> int:
        return len(self.packed)

    def __getitem__(self, frame: int) -> np.ndarray:
        return unpack(self.packed[frame]) if self.palette is None else self.painted(frame, self.palette)

    def painted(self, frame: int, palette: np.ndarray) -> np.ndarray:
        """An indexed picture in the colours of any (256, 4) uint8 `palette`."""
        _, width, height = _HEADER.unpack_from(self.packed[frame])
        indices = np.frombuffer(zlib.decompress(self.packed[frame][_HEADER.size :]), np.uint8)
        return palette.view(np.uint32).take(indices, mode="wrap").view(np.uint8).reshape(height, width, 4)


def pack(rgba: np.ndarray) -> bytes:
    """Keeps only the pixels that show, without loss."""
    shown = rgba[..., 3] > 0
    pixels = np.ascontiguousarray(rgba).view(np.uint32)[..., 0][shown]
    return (
        _HEADER.pack(_SPARSE, rgba.shape[1], rgba.shape[0]) + np.packbits(shown).tobytes() + pixels.tobytes()
    )


def pack_jpeg(rgba: np.ndarray) -> bytes:
    """Much smaller than `pack`, for whole photographic frames."""
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(rgba[..., :3]).save(file, "JPEG", quality=92)
    return file.getvalue()


def pack_indices(indices: np.ndarray) -> bytes:
    """For shipping: as small as WebP, and ten times as quick to unpack and recolour."""
    return _HEADER.pack(_INDEXED, *indices.shape[::-1]) + zlib.compress(indices.astype(np.uint8).tobytes(), 9)


def unpack(packed: bytes) -> np.ndarray:
    if not packed.startswith(_SPARSE):
        from PIL import Image

        return np.array(Image.open(io.BytesIO(packed), formats=("JPEG",)).convert("RGBA"))
    _, width, height = _HEADER.unpack_from(packed)
    mask_bytes = (width * height + 7) // 8
    shown = np.unpackbits(np.frombuffer(packed, np.uint8, mask_bytes, _HEADER.size), count=width * height)
    pixels = np.zeros(width * height, np.uint32)
    pixels[shown.view(bool)] = np.frombuffer(packed, np.uint32, offset=_HEADER.size + mask_bytes)
    return pixels.view(np.uint8).reshape(height, width, 4)
