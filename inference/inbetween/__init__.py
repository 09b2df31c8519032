"""Paints the frames between two keyframes. Naming `Inbetweener` loads cv2 and onnxruntime."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inference.inbetween.inbetweener import Inbetweener

__all__ = ["Inbetweener"]


def __getattr__(name: str) -> Any:
    if name == "Inbetweener":
        from inference.inbetween.inbetweener import Inbetweener

        return Inbetweener
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
