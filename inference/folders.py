"""Where the shipped assets and the user's own files live."""

import os
from pathlib import Path

import platformdirs

ASSETS = Path(__file__).resolve().parent.parent / "assets"


def data_dir() -> Path:
    """Settings, profiles, poses, scores and face models. It may not exist yet."""
    home = os.environ.get("GAZELING_HOME")
    return Path(home) / "data" if home else platformdirs.user_data_path("gazeling", appauthor=False)


def cache_dir() -> Path:
    """Files keyed by content, which may be deleted at any time. It may not exist yet."""
    home = os.environ.get("GAZELING_HOME")
    return Path(home) / "cache" if home else platformdirs.user_cache_path("gazeling", appauthor=False)
