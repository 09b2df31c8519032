"""A character's intent: turns a point into the pins that look at it, lean, step and reach for it.

She faces the camera along +Z and travels along x. Only the six main pins are worked out here, which is
cheap enough for a game's rules; the poser makes the body.
"""

import math

import numpy as np

from game.character.stepping import Stepper
from game.core.easing import clamp, damp, ease_in_out
from inference.posing import Controls, Skeleton
from inference.posing.geometry import UP, unit, yaw_frames
from inference.posing.skeleton import AS_LEFT, HIPS, NECK, SHOULDERS

_BODY = Skeleton()
_TOP_SPEED_M_S, _ACCELERATION_M_S2 = 3.4, 11.0
# How she meets a point at each height: the distance she likes, her pelvis's height, and her lean.
_HEIGHTS_M = (0.1, 0.5, 1.0, 1.5, 2.0, 2.25)
_DISTANCE_M = (0.62, 0.85, 0.98, 0.98, 0.68, 0.34)
_PELVIS_M = (0.46, 0.62, 0.92, 1.02, 1.04, 1.04)
_LEAN_DEG = (52.0, 38.0, 24.0, 17.0, 9.0, 2.0)
_STANCE_M = (0.25, 0.25, 0.2, 0.17, 0.14, 0.11)
# She stays put while the point is within this share of the distance that she likes.
_CONTENT = 1.12
_TURN_STANDING_DEG, _TURN_RUNNING_DEG = 36.0, 84.0
# Her hand travels a little in front of her, so that it passes before her face and not through it.
_HAND_DEPTH_M = 0.2
_TIPTOE_FROM_M, _TIPTOE_M = 1.95, 0.08
_JUMP_FROM_M, _JUMP_M = 2.32, 0.46
_DIP_S, _AIR_S, _LANDING_S = 0.14, 0.58, 0.34


class Reacher:
    def __init__(self, x_m: float = 0.0) -> None:
        self.x_m, self.speed_m_s = x_m, 0.0
        self.side = 1  # +1 reaches with the left hand, toward +X
        self.efforts = np.zeros(2)  # how far each arm has left its rest, 0..1
        self.point = np.array([x_m, 1.6, 3.0])  # what she looks at
        self._aims = np.zeros((2, 3))
        self._time_s = self._turn_deg = self._lean_deg = self._tiptoe_m = 0.0
        self._pelvis_m, self._stance_m = _PELVIS_M[-1], _STANCE_M[-1]
        self._jump_s = math.inf
        self._is_travelling = False
        self._gait = Stepper(self._places(yaw_frames(self._facing())))
        self.step(None, 0.0)

    def step(self, target: tuple[float, float] | None, dt_s: float) -> None:
        """`target` is x and height in metres. With None she comes to rest and looks out of the screen."""
        self._time_s += dt_s
        self._jump_s += dt_s
        x, height = target or (self.x_m, 1.5)
        gap = x - self.x_m
        if gap * self.side < -0.12:
            self.side = -self.side
        liked = float(np.interp(height, _HEIGHTS_M, _DISTANCE_M))
        self._travel(gap if target else None, liked, dt_s)
        near = ease_in_out((liked + 1.0 - abs(gap)) / 0.8) if target else 0.0
        is_under_it = abs(gap) < liked * _CONTENT + 0.1 and abs(self.speed_m_s) < 0.9
        if height > _JUMP_FROM_M and is_under_it and self._jump_s > _DIP_S + _AIR_S + _LANDING_S:
            self._jump_s = 0.0
        self._carry(gap, height, liked, near, dt_s)
        goal = np.array([x, height, _HAND_DEPTH_M])
        self.point = damp(self.point, goal if target else np.array((x, 1.6, 3.0)), 0.05, dt_s)
        for arm, side in enumerate((1, -1)):
            self.efforts[arm] = damp(self.efforts[arm], near if side == self.side else 0.0, 0.07, dt_s)
            if target and side == self.side:
                self._aims[arm] = damp(self._aims[arm], goal, 0.05, dt_s) if self.efforts[arm] > 0.1 else goal
        self._place(dt_s)

    def controls(self) -> Controls:
        pins = {"pelvis": self._pelvis, "neck": self._neck}
        for at, side in enumerate(("l_", "r_")):
            pins[side + "wrist"], pins[side + "ankle"] = self._wrists[at], self._ankles[at]
        # The head goes only part of the way and stays toward the camera; the eyes do the rest.
        gaze = unit(
            unit(self.point - self._neck - 0.25 * UP) * (1, 0.75, 1) + (0, 0, 0.55) + 0.5 * self._forward
        )
        return Controls(pins, self._facing(), {"head": gaze})

    def _travel(self, gap: float | None, liked: float, dt_s: float) -> None:
        wanted = 0.0
        if gap is not None:
            beyond = gap - self.side * liked * 0.85
            self._is_travelling |= abs(gap) > liked * _CONTENT
            self._is_travelling &= beyond * self.side > 0.03
            if self._is_travelling:
                # The speed from which she can just stop in time.
                wanted = self.side * min(_TOP_SPEED_M_S, math.sqrt(1.3 * _ACCELERATION_M_S2 * abs(beyond)))
        change = _ACCELERATION_M_S2 * dt_s
        self.speed_m_s += clamp(wanted - self.speed_m_s, -change, change)
        self.x_m += self.speed_m_s * dt_s

    def _carry(self, gap: float, height: float, liked: float, near: float, dt_s: float) -> None:
        """Eases her turn, lean, crouch and stance toward those that suit the point and her speed."""
        pace = clamp(abs(self.speed_m_s) / 2.0)
        settled, toward = near * (1 - 0.7 * pace), clamp(gap / liked, -1.0, 1.0)
        pelvis, lean, stance = (
            float(np.interp(height, _HEIGHTS_M, row)) for row in (_PELVIS_M, _LEAN_DEG, _STANCE_M)
        )
        running = math.copysign(pace, self.speed_m_s)
        turn = _TURN_STANDING_DEG * toward * (1 - pace) + _TURN_RUNNING_DEG * running
        easy = _PELVIS_M[-1] - 0.07 * pace
        self._turn_deg = damp(self._turn_deg, turn, 0.08, dt_s)
        self._lean_deg = damp(self._lean_deg, lean * toward * settled + 9 * running, 0.09, dt_s)
        self._pelvis_m = damp(self._pelvis_m, easy + (pelvis - _PELVIS_M[-1]) * settled, 0.09, dt_s)
        self._stance_m = damp(
            self._stance_m, _STANCE_M[-1] + (stance - _STANCE_M[-1]) * near * (1 - pace), 0.06, dt_s
        )
        tiptoe = _TIPTOE_M * ease_in_out((height - _TIPTOE_FROM_M) / 0.2) * near * (1 - pace)
        self._tiptoe_m = damp(self._tiptoe_m, tiptoe, 0.08, dt_s)

    def _facing(self) -> np.ndarray:
        return np.array([math.sin(math.radians(self._turn_deg)), math.cos(math.radians(self._turn_deg))])

    def _places(self, yaw: np.ndarray) -> np.ndarray:
        return np.outer((1, -1), yaw[:, 0] * self._stance_m) + (self.x_m, 0.0, 0.0)

    def _hop(self) -> tuple[float, float]:
        """How far a jump has lifted her feet, and how far it has sunk her pelvis toward them."""
        flown, landed = (self._jump_s - _DIP_S) / _AIR_S, (self._jump_s - _DIP_S - _AIR_S) / _LANDING_S
        if flown < 0:
            return 0.0, 0.16 * math.sin(math.pi * self._jump_s / _DIP_S)
        if flown < 1:
            return 4 * _JUMP_M * flown * (1 - flown), 0.0
        return 0.0, 0.17 * math.sin(math.pi * landed**0.7) if landed < 1 else 0.0

    def _place(self, dt_s: float) -> None:
        yaw = yaw_frames(self._facing())
        self._forward = yaw[:, 2]
        self.foot_places = self._places(yaw)
        self._gait.step(self.foot_places, self.speed_m_s, dt_s)
        lift, dip = self._hop()
        rise, breath = lift + self._tiptoe_m, 0.004 * math.sin(2.2 * self._time_s)
        self.rise_m, self._ankles = rise, self._gait.ankles + UP * rise
        crouch = clamp((_PELVIS_M[-1] - 0.1 - self._pelvis_m + dip) / 0.5)
        pace = clamp(abs(self.speed_m_s) / _TOP_SPEED_M_S)
        bob = -0.035 * pace * math.cos(4 * math.pi * (self._gait.phase - 0.33))
        lean = math.radians(self._lean_deg)
        # The hips go out with a reach while she stands, and back to balance a crouch.
        pelvis = np.array([self.x_m + 0.25 * math.sin(lean) * (1 - crouch) * (1 - pace), 0.0, 0.0])
        pelvis += self._forward * (-0.02 - 0.2 * crouch) + UP * (self._pelvis_m + rise - dip + bob + breath)
        legs = pelvis + _BODY.offsets[HIPS] @ yaw.T - self._ankles
        longest = np.sqrt(np.maximum((0.995 * _BODY.leg) ** 2 - legs[:, 0] ** 2 - legs[:, 2] ** 2, 0.1))
        pelvis[1] -= max((legs[:, 1] - longest).max(), 0.0)
        up = unit(np.array([math.sin(lean), math.cos(lean), 0.0]) + self._forward * (0.02 + 0.4 * crouch))
        self._pelvis, self._neck = pelvis, pelvis + up * (0.997 * _BODY.back)
        self._place_hands(yaw, up, pace)

    def _place_hands(self, yaw: np.ndarray, up: np.ndarray, pace: float) -> None:
        left = unit(yaw[:, 0] - up * (yaw[:, 0] @ up))
        reach_out, reach_up, _ = _BODY.rest[SHOULDERS][0] - _BODY.rest[NECK]
        shoulders = self._neck + up * reach_up + np.outer((1, -1), left * reach_out)
        # An idle arm hangs, swings against the legs as she runs, and goes out to balance the other.
        swing = math.cos(2 * math.pi * (self._gait.phase - 0.08)) * pace
        idle = np.tile((0.07, -0.575, 0.06), (2, 1)) + np.outer((1, -1), (0, 0.09 * swing, 0.25 * swing))
        idle += np.array((-0.03, 0.29, 0.02)) * pace + np.outer(
            self.efforts[::-1] * (1 - pace), (0.2, 0.09, -0.08)
        )
        idle = (idle * AS_LEFT) @ yaw.T
        to_aims = self._aims - shoulders
        distances = np.linalg.norm(to_aims, axis=1, keepdims=True)
        # Near her own shoulder a hand stands off toward the camera, as an elbow folds only so far.
        to_aims[:, 2] += np.maximum(0.45 - distances[:, 0], 0.0)
        reaching = unit(to_aims) * np.clip(distances - _BODY.hand, 0.28, 0.985 * _BODY.arm)
        efforts = self.efforts[:, None]
        arms = idle + (reaching - idle) * efforts + yaw[:, 2] * (1.1 * efforts * (1 - efforts))
        arms *= np.minimum(1.0, 0.985 * _BODY.arm / np.linalg.norm(arms, axis=1, keepdims=True))
        self._wrists = shoulders + arms
        self._wrists[:, 1] = np.maximum(self._wrists[:, 1], 0.1)
        arm = 0 if self.side > 0 else 1
        self.fingertip = self._wrists[arm] + unit(arms[arm]) * _BODY.hand
