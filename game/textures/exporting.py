"""The one path from a tuned clip to an export, for `convert` and the lab."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from game.clips import Clip
from game.clips.excerpts import excerpt, tag_excerpt
from game.clips.exports import check_outputs, export_clip, export_paths, format_of
from game.clips.review import count_waiting, drafts_by_gap, load_review, with_accepted
from game.clips.seamless_loop import Loop, best_loop
from game.clips.sheet_layout import Colour
from game.textures.analysis.cached import texture_for
from game.textures.cutout_clip import cutout_clip
from game.textures.drawn.rates import at_tuned_rates
from game.textures.feel import Feel
from game.textures.godot.scene import SCENE_SUFFIX, scene_paths, write_scene
from game.textures.graph_json import GRAPH_SUFFIX, write_graph
from game.textures.locomotion.body import hitbox_about
from game.textures.texture import Texture
from inference.support.outputs import writing

# These formats hold the whole sprite as it was tuned, so no choice of frames applies.
TUNED_SUFFIXES = {"graph": GRAPH_SUFFIX, "scene": SCENE_SUFFIX}


@dataclass(frozen=True)
class ExportOrder:
    """`frames` is a tag or a range; with `loop`, the best loop among them is written."""

    path: Path
    format: str | None = None
    frames: str | range | None = None
    loop: bool = False
    cut_out: bool = False
    force: bool = False
    shortest_s: float | None = None
    backdrop: Colour = (255, 255, 255)

    @property
    def paths(self) -> list[Path]:
        """Everything that it writes."""
        if self.format == "scene":
            return scene_paths(self.path)
        return [self.path] if self.format == "graph" else export_paths(self.path, self.format)

    def needs_texture(self, feel: Feel) -> bool:
        if self.cut_out or self.format in TUNED_SUFFIXES:
            return True
        # The lab's hitbox is measured from the sprite's centre, which only analysis finds.
        return feel.hitbox_px is not None and format_of(self.path, self.format) == "sheet"


def export(
    clip: Clip,
    texture: Texture | None,
    feel: Feel,
    order: ExportOrder,
    progress: Callable[[float, str], None],
) -> tuple[int, Loop | None]:
    """Returns how many frames were written, and the loop that was found."""
    check_outputs(clip, order.paths, order.force)
    if order.format in TUNED_SUFFIXES:
        assert texture
        if order.format == "scene":
            write_scene(order.path, texture, feel, order.force)
        else:
            with writing(order.path, order.force) as scratch:
                write_graph(scratch, texture, feel)
        return len(clip.frames), None
    review = load_review(clip)
    own, (clip, numbers) = clip, with_accepted(clip, drafts_by_gap(clip, review) if review else {})
    if order.cut_out:
        assert texture
        if clip is not own:
            texture = texture_for(replace(clip, source=None), replace(feel, cutout=texture.cutout), progress)
        clip = cutout_clip(texture, own)
        middle = clip.width / 2, clip.height / 2
        clip = replace(clip, hitbox=hitbox_about(middle, texture, feel, texture.cutouts.zoom))
    elif feel.hitbox_px and texture and texture.kind == "cycle":
        clip = replace(clip, hitbox=hitbox_about(texture.track.positions[0].tolist(), texture, feel))
    clip = replace(clip, marks=tuple((numbers[frame], name) for frame, name in own.marks))
    clip, loop = at_tuned_rates(clip, feel), None
    if isinstance(order.frames, str):
        clip = tag_excerpt(clip, order.frames)
    elif order.frames:
        clip = excerpt(clip, range(numbers[order.frames.start], numbers[order.frames.stop]))
    if order.loop:
        loop = best_loop(clip, order.shortest_s, lambda done: progress(done, "Finding the loop"))
        clip = excerpt(clip, range(loop.first, loop.last + 1))
    export_clip(
        clip,
        order.path,
        order.format,
        order.force,
        backdrop=order.backdrop,
        progress=lambda done: progress(done, "Writing"),
    )
    return len(clip.frames), loop


def review_note(clip: Clip, texture: Texture | None, feel: Feel, order: ExportOrder) -> str:
    """How many in-betweens an export left out. It is empty if none were begun, and the engine would show none."""
    review = load_review(clip)
    drawn = texture is not None and texture.kind == "cycle"
    if order.format == "graph" or not (
        review or (order.format == "scene" and drawn and feel.transitions == "generated")
    ):
        return ""
    waiting = count_waiting(drafts_by_gap(clip, review))
    counted = (
        "1 in-between awaits review, and is"
        if waiting == 1
        else f"{waiting} in-betweens await review, and are"
    )
    return f"{counted} left out; accept frames in the lab's In-between editor" if waiting else ""
