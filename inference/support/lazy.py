"""Names that a package offers without loading them until they are used."""

import pkgutil
from collections.abc import Callable
from typing import Any


def lazy(*homes: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, for the names at `homes`, each of which is "module:Name"."""

    def find(name: str) -> Any:
        for home in homes:
            if home.endswith(f":{name}"):
                return pkgutil.resolve_name(home)
        raise AttributeError(name)

    return find
