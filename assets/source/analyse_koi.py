"""Analyses the koi's swim like any other footage, and stores the texture that Gazeling ships.

Run `python -m assets.source.analyse_koi` after changing the koi or the analysis.
"""

from dataclasses import replace

from assets.source.koi import film
from game.textures.cache import VERSION, save_texture
from game.textures.cutouts import pack_lossy, unpack
from game.textures.pipeline import build_texture
from game.textures.shipped import KOI_PATH


def main() -> None:
    texture = build_texture(film(), f"koi-{VERSION}", "auto", "auto", lambda fraction, text: None)
    packed = tuple(
        pack_lossy(unpack(each), "WEBP", quality=88, alpha_quality=60) for each in texture.cutouts.packed
    )
    save_texture(replace(texture, name="koi", cutouts=replace(texture.cutouts, packed=packed)), KOI_PATH)


if __name__ == "__main__":
    main()
