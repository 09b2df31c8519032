"""Bytes to text, for formats that are saved in any encoding."""

from charset_normalizer import from_bytes


def decode_text(data: bytes) -> str:
    """Empty if the bytes are not text."""
    return str(from_bytes(data).best() or "")
