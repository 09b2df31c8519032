"""What a pose leaves unsaid: the face, the fingers and the wind."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Acting:
    look_at: tuple[float, float, float] | None = None  # a world point for the eyes; straight ahead without
    blink: float = 0.0  # 1 is shut
    smile: float = 0.45  # the mouth opens above 0.6
    grip: tuple[float, float] = (0.3, 0.3)  # left and right, from open to a fist
    wind: tuple[float, float, float] = (0.0, 0.0, 0.0)  # m/s of air past the body, for ponytail and scarf
