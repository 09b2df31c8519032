"""BVH text for rigs of any build, with the directions that their limbs are known to have."""

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

FRAMES = 6
# Collar, shoulder, elbow, wrist, hip, knee, ankle and toe, with {} for the side.
NAMES = {
    "humanik": ("Left Right", "{}Shoulder {}Arm {}ForeArm {}Hand {}UpLeg {}Leg {}Foot {}ToeBase"),
    "xsens": ("Left Right", "{}Collar {}Shoulder {}Elbow {}Wrist {}Hip {}Knee {}Ankle {}Toe"),
    "biovision": ("left right", "{}collar {}uparm {}lowarm {}hand {}upleg {}lowleg {}foot {}toe"),
    "acclaim": ("l r", "{}clavicle {}humerus {}radius {}wrist {}femur {}tibia {}foot {}toes"),
    "poser": ("l r", "{}Collar {}Shldr {}ForeArm {}Hand {}Thigh {}Shin {}Foot {}Toe"),
    "unreal": ("l r", "clavicle_{} upperarm_{} lowerarm_{} hand_{} thigh_{} calf_{} foot_{} ball_{}"),
    "smpl": ("L R", "{}_Collar {}_Shoulder {}_Elbow {}_Wrist {}_Hip {}_Knee {}_Ankle {}_Foot"),
    "mocopi": ("l r", "{}_shoulder {}_up_arm {}_low_arm {}_hand {}_up_leg {}_low_leg {}_foot {}_toes"),
    "mmd": ("左 右", "{}肩 {}腕 {}ひじ {}手首 {}足 {}ひざ {}足首 {}つま先"),
    "mmd-english": ("L R", "shoulder_{} arm_{} elbow_{} wrist_{} leg_{} knee_{} ankle_{} toe_{}"),
    "nameless": ("A B", "{}1 {}2 {}3 {}4 {}5 {}6 {}7 {}8"),
}
_OURS = ("collar", "shoulder", "elbow", "wrist", "hip", "knee", "ankle", "toe")
_LEFT_OFFSETS = (
    (4, 16, 0),
    (13, 0, 0),
    (29, 0, 0),
    (25, 0, 0),
    (9, -4, 0),
    (0, -42, 0),
    (0, -41, 0),
    (0, -8, 13),
)
_LEFT_TURNS = (
    (0, 0, 5),
    (0, -20, -50),
    (0, -45, 0),
    (0, 10, 15),
    (-25, 0, 5),
    (40, 0, 0),
    (-15, 0, 0),
    (0, 0, 0),
)


@dataclass
class Joint:
    name: str
    parent: str | None
    offset: tuple
    turn_deg: tuple = (0, 0, 0)  # reached in the last frame
    stretch: float = 0.0
    rest_deg: tuple = (0, 0, 0)  # in every frame, for a bone that lies another way at zero rotation


@dataclass
class Rig:
    """Joints are kept under our own names, whatever the file calls them."""

    joints: dict = field(default_factory=dict)
    root_turn_deg: tuple = (0, 0, 0)

    @classmethod
    def human(cls, convention="humanik"):
        rig, (sides, patterns) = cls(), NAMES[convention]
        trunk = {
            "pelvis": (0, 95, 0),
            "spine": (0, 11, 0),
            "chest": (0, 16, 0),
            "neck": (0, 21, 0),
            "head": (0, 9, 0),
        }
        for parent, (key, offset) in zip((None, *trunk), trunk.items(), strict=False):
            name = f"T{len(rig.joints)}" if convention == "nameless" else key.title()
            rig.joints[key] = Joint(name, parent, offset, (3, 4, 0) if parent else (0, 0, 0))
        for ours, theirs, sign in zip(("l_", "r_"), sides.split(), (1, -1), strict=True):
            for at, (key, pattern) in enumerate(zip(_OURS, patterns.split(), strict=True)):
                parent = {"collar": "chest", "hip": "pelvis"}.get(key, ours + _OURS[at - 1])
                offset = np.multiply(_LEFT_OFFSETS[at], (sign, 1, 1))
                turn = np.multiply(_LEFT_TURNS[at], (1, sign, sign)) * (1 + sign / 5)
                rig.joints[ours + key] = Joint(pattern.format(theirs), parent, offset, turn)
        return rig

    def hang(self, parent, name, offsets):
        for number, offset in enumerate(offsets):
            self.joints[f"{name}{number}"] = Joint(f"{name}{number}", parent, offset, (8, 0, 5))
            parent = f"{name}{number}"

    def split(self, key, name):
        """Puts a twist bone half way along the bone that leads to a joint."""
        joint = self.joints[key]
        half = np.divide(joint.offset, 2)
        self.joints[name] = Joint(name, joint.parent, half, half / np.linalg.norm(half) * 30)
        joint.parent, joint.offset = name, half

    def _local(self, key, frame):
        joint, share = self.joints[key], frame / (FRAMES - 1)
        turn = np.multiply(joint.turn_deg, share) if joint.parent else self.root_turn_deg
        turned, rest = Rotation.from_rotvec([turn, joint.rest_deg], degrees=True)
        return np.multiply(joint.offset, 1 + joint.stretch * share), turned * rest

    def _world(self, key, frame):
        offset, turn = self._local(key, frame)
        if self.joints[key].parent is None:
            return offset, turn
        point, above = self._world(self.joints[key].parent, frame)
        return point + above.apply(offset), above * turn

    def bone(self, start, end):
        """In the last frame."""
        return self._world(end, FRAMES - 1)[0] - self._world(start, FRAMES - 1)[0]

    def text(self):
        order = []

        def block(key):
            order.append(key)
            joint = self.joints[key]
            below = [block(other) for other, each in self.joints.items() if each.parent == key]
            tip = np.divide(joint.offset, np.linalg.norm(joint.offset) or 1) * 8
            return "{} {}\n{{\nOFFSET {} {} {}\nCHANNELS 6 {}\n{}}}\n".format(
                "JOINT" if joint.parent else "ROOT",
                joint.name,
                *joint.offset,
                "Xposition Yposition Zposition Zrotation Yrotation Xrotation",
                "".join(below) or "End Site\n{{\nOFFSET {} {} {}\n}}\n".format(*tip),
            )

        header = "".join(block(key) for key, joint in self.joints.items() if joint.parent is None)
        rows = (
            " ".join(
                f"{value:.5f}"
                for offset, turn in (self._local(key, frame) for key in order)
                for value in (*offset, *turn.as_euler("ZYX", degrees=True))
            )
            for frame in range(FRAMES)
        )
        return f"HIERARCHY\n{header}MOTION\nFrames: {FRAMES}\nFrame Time: 0.04\n" + "\n".join(rows)
