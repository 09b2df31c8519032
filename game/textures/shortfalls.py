"""Why a clip is not a clean sprite, and what to do about it. Each begins with the fault, as a short sentence."""

import logging

from game.clips.subject.choice import MAX_SUBJECT_FRAMES
from game.textures.texture import Texture
from inference.subject.weights import HOW_TO_FETCH
from inference.support.printable import printable

_CHOOSE = "choose it in the lab (Subject, at the top) or give --subject X,Y,W,H"
_WHY_NO_SUBJECT = {
    "no_model": f"Cutting this subject out needs a model; {HOW_TO_FETCH}.",
    "too_long": f"A subject is followed for at most {MAX_SUBJECT_FRAMES:,} frames; "
    "trim it in the lab (Subject, at the top) or with --trim FIRST-LAST.",
    "unfound": f"Nothing moves against its surroundings; if there is a subject, {_CHOOSE}.",
    "unparted": f"Nothing parts from the background; if there is a subject, {_CHOOSE}. "
    "That needs the model from 'gazeling models subject'.",
}
_FLAWS = {
    "cut_off": "The subject is cut off. It meets the frame's edge nearly all the time; film it from farther away.",
    "hidden": "The subject is partly hidden. It is never in clear view for long; film it in the open, or correct "
    "its mask in the lab.",
    "no_gait": "The subject goes nowhere. It glides instead of walking; film it from the side as it walks by.",
}


def shortfall_text(texture: Texture) -> str:
    why = _WHY_NO_SUBJECT.get(texture.shortfall)
    if why:
        whole = texture.cutout == "none"
        return f"{'Whole frames are used, which cannot be steered' if whole else 'The cut-out may be ragged'}. {why}"
    return _FLAWS.get(texture.shortfall, "")


def warn_of_shortfall(texture: Texture) -> None:
    """On standard error."""
    text = shortfall_text(texture)
    if text:
        logging.getLogger("gazeling").warning("gazeling: %s: %s", printable(texture.name), text)
