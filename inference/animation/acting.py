"""What a pose leaves unsaid: the face, the fingers, the wind, and what was pinned."""

from dataclasses import dataclass

from inference.animation.keys import Secondary
from inference.support import arguments


@dataclass(frozen=True)
class Acting:
    look_at: tuple[float, float, float] | None = None  # a world point for the eyes; straight ahead without
    blink: float = 0.0  # 1 is shut
    smile: float = 0.45  # the mouth opens above 0.6
    grip: tuple[float, float] = (0.3, 0.3)  # left and right, from open to a fist
    wind: tuple[float, float, float] = (0.0, 0.0, 0.0)  # m/s of air past the body, for ponytail and scarf
    pinned: frozenset[str] = frozenset()  # the joints that the animator placed, which a puppet copies
    secondary: Secondary | None = None

    def __post_init__(self) -> None:
        if self.look_at is not None:
            arguments.numbers("look_at", self.look_at, "a finite (x, y, z), or None", (3,))
        arguments.numbers("blink", self.blink, "a finite number, or a bool", ())
        arguments.numbers("smile", self.smile, "a finite number, or a bool", ())
        arguments.numbers("grip", self.grip, "two finite numbers, left and right", (2,))
        arguments.numbers("wind", self.wind, "a finite (x, y, z)", (3,))
        arguments.instance("pinned", self.pinned, frozenset, "a frozenset of joints' names")
        if self.secondary is not None and len(arguments.items("secondary", self.secondary, "a pair")) != 2:
            raise arguments.refusal("secondary", "an animation's name and a share of it", self.secondary)
