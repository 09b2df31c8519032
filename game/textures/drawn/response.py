"""How drawn art answers its controls, found by pressing them on a sprite that nobody sees."""

from collections.abc import Callable

import numpy as np

from game.textures.crowd import Crowd
from game.textures.feel import Feel
from game.textures.texture import Texture

_TICK_S = 1 / 60
_MOST_TICKS = 600


def measure_response(texture: Texture, feel: Feel) -> dict[str, float]:
    """Some of `Figures`. Lengths are in the art's pixels."""
    crowd = Crowd(texture, feel=feel)
    standing, cursor, forward = crowd.frames[0], crowd.cursor, crowd.playback.context.gaits.forward
    ahead = (forward.real, forward.imag) if feel.motion == "free" else (forward.real or 1, 0)
    path: list[np.ndarray] = []

    def until(done: Callable[[], object], stick: tuple[float, float]) -> float:
        """Presses until it is so, and returns the time since the first press."""
        while not done() and len(path) < _MOST_TICKS:
            crowd.move(stick)
            crowd.step(None, _TICK_S)
            path.append(crowd.positions[0].copy())
        return len(path) * _TICK_S

    def changed() -> bool:
        """A cross-fade counts once the new frame is the stronger."""
        fading = feel.transitions == "fade" and cursor.since_cut_s[0] < feel.blend_s / 2
        return cursor.frames[0] != standing and not fading

    first_frame_s = until(changed, ahead)
    crowd, path = Crowd(texture, feel=feel), []
    full_speed_s = until(lambda: np.hypot(*crowd.velocities[0]) > 0.999 * crowd.top_px_s, ahead)
    figures = {"first_frame_s": first_frame_s, "full_speed_s": full_speed_s, "top_px_s": crowd.top_px_s}
    if feel.motion == "ground":
        start, path = crowd.positions[0].copy(), []
        crowd.jumps.press([0], held=True)
        until(lambda: crowd.jumps.landed[0], ahead)
        length_px, height_px = np.abs(np.array(path) - start).max(axis=0).tolist()
        figures |= {"jump_height_px": height_px, "jump_length_px": length_px}
    path = []
    return figures | {"stop_s": until(lambda: not crowd.velocities.any(), (0, 0))}
