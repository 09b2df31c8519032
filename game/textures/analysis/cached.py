"""`analyse`: a clip's texture, from the cache if it is there. Importing this loads no cv2."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from game.clips import Clip
from game.clips.clip import Frame
from game.clips.subject.choice import SubjectChoice
from game.core import apart
from game.textures import cache
from game.textures.feel import CUTOUTS, VIEWS, Feel
from game.textures.inbetweens.reviewed import with_review
from game.textures.locomotion.body import with_hitbox
from game.textures.texture import Texture
from inference.subject.weights import weights_present
from inference.support import arguments

Progress = Callable[[float, str], None]
Watch = Callable[[Frame], None]
Growth = Callable[[Texture], None]


def analyse(
    clip: Clip, *, cutout: str = "auto", view: str = "auto", progress: Progress | None = None
) -> Texture:
    """Cuts the subject out and finds where playback may cut.

    `cutout` is auto, alpha, key, background, subject or none; `view` is auto, top or side. `progress` is called
    with a fraction and a few words. Raises `InputError` if the clip has no subject.
    """
    arguments.instance("clip", clip, Clip, "what load_clip(path) returns")
    arguments.choice("cutout", cutout, CUTOUTS)
    arguments.choice("view", view, VIEWS)
    if progress and not callable(progress):
        raise arguments.refusal("progress", "a function of a fraction and a text", progress)
    return texture_for(clip, Feel(cutout=cutout, view=view), progress)


def texture_for(
    clip: Clip,
    feel: Feel,
    progress: Progress | None = None,
    watch: Watch | None = None,
    on_growth: Growth | None = None,
) -> Texture:
    """As the lab set it up. While the model follows a subject, `watch` is shown each cut-out, and `on_growth`
    is given textures that can be played meanwhile."""
    subject = feel.subject if feel.cutout == "subject" else SubjectChoice()
    has_model = feel.cutout == "auto" and weights_present()
    options = (
        cache.VERSION,
        clip.content_key(),
        feel.cutout,
        feel.view,
        subject,
        has_model,
        *(clip.hitbox or ()),
    )
    key = hashlib.sha256(repr(options).encode()).hexdigest()[:32]
    texture = cache.recall(key)
    if texture is None:
        watch, on_growth = (None, None) if apart.is_needed() else (watch, on_growth)
        build = partial(
            _build, clip, key, feel.cutout, feel.view, subject=subject, watch=watch, on_growth=on_growth
        )
        doing = f"{clip.source or clip.name}: its analysis"
        texture = apart.call(build, progress or (lambda fraction, text: None), doing)
        # A damaged model is mended without a change of key.
        if not (has_model and texture.shortfall == "no_model"):
            cache.remember(texture)
    # The cache keeps none of these, nor the tags' repeat counts.
    texture = replace(texture, name=clip.name, marks=clip.marks, known_strides=dict(clip.strides))
    texture = with_hitbox(replace(texture, tags=texture.tags | clip.tags), clip.hitbox)
    return with_review(texture, clip, partial(texture_for, feel=replace(feel, cutout=texture.cutout)))


def _build(*arguments: Any, **keywords: Any) -> Texture:
    from game.textures.analysis.pipeline import build_texture  # loads cv2

    return build_texture(*arguments, **keywords)
