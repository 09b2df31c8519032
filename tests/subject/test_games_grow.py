"""A game starts on the first stretch of a filmed lead, and takes up the rest between rounds."""

from game.clips.exports import export_clip
from game.games.cast import LeadPart, cast_clip
from game.games.meadow.game import MeadowGame
from game.textures.feel import Feel, save_feel
from tests.subject.filming import filmed


def test_a_round_keeps_its_texture_and_the_next_has_the_grown_one(tmp_path, network):
    save_feel(tmp_path / "walker", Feel(transitions="fade"))
    path, early = export_clip(filmed(count=48, shake_px=2.0)[0], tmp_path / "walker")[0], []
    whole = cast_clip(path, LeadPart(150, 300), emit=early.append)
    game = MeadowGame(path)
    game._note(early[0])
    game._take(whole)
    assert game.cast is early[0] and game.cast.texture.graph.alive.sum() < whole.texture.graph.alive.sum()
    assert game.recast() and game.cast is whole and not game.recast()
    game.close()
