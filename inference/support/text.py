"""Bytes to text."""

import json

from charset_normalizer.utils import any_specified_encoding


def decode_text(data: bytes, code_page: str = "cp1252") -> str:
    """Unicode, or else the code page that the text declares, as XML does, or else the format's usual one.

    Nothing is guessed from the letters: among numbers and markup there are too few to tell a language by.
    """
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        declared = any_specified_encoding(data) or "utf_8"
        return data.decode(code_page if declared.startswith("utf") else declared, "replace")
