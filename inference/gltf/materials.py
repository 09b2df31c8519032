"""Base colours. Every material becomes a texture with its mipmaps, all in one array of packed pixels."""

import io
from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image

from inference.gltf.file import GltfFile, Json, check_limit
from inference.support.errors import InputError

MAX_IMAGE_PIXELS = 8192**2
MAX_TEXELS = 2**27
CLAMP, MIRROR, REPEAT = 33071, 33648, 10497
_NEAREST = 9728
# A look-up takes the nearest texel, so a small texture that asks for smoothing is enlarged beforehand.
_SMOOTH_SIDE_PX = 512
_LARGEST_SIDE_PX = 2048
_LEVELS = 12


def to_linear(srgb: np.ndarray) -> np.ndarray:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def to_srgb(linear: np.ndarray) -> np.ndarray:
    linear = np.clip(linear, 0, 1)
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


@dataclass(frozen=True)
class Materials:
    texels: np.ndarray  # packed sRGB and alpha
    levels: np.ndarray  # (3, M, levels): each mipmap's first texel, width and height
    wraps: np.ndarray  # (2, M): across and down
    cutoffs: np.ndarray  # (M,): a pixel with less alpha, of 255, is a hole. 0 is opaque
    two_sided: np.ndarray  # (M,)


def base_colour(material: Json) -> tuple[list[float], Json]:
    """Its factor, and its reference to a texture, which may be empty."""
    if glossy := material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness"):
        return glossy.get("diffuseFactor", [1] * 4), glossy.get("diffuseTexture", {})
    surface = material.get("pbrMetallicRoughness", {})
    return surface.get("baseColorFactor", [1] * 4), surface.get("baseColorTexture", {})


def texture_coordinates(file: GltfFile, material: Json, attributes: Json) -> np.ndarray | None:
    reference = base_colour(material)[1]
    change = reference.get("extensions", {}).get("KHR_texture_transform", {})
    name = f"TEXCOORD_{change.get('texCoord', reference.get('texCoord', 0))}"
    if not reference or name not in attributes:
        return None
    cosine, sine = np.cos(change.get("rotation", 0)), np.sin(change.get("rotation", 0))
    scaled = file.array(attributes[name]) * np.array(change.get("scale", (1, 1)))
    return scaled @ [[cosine, -sine], [sine, cosine]] + change.get("offset", (0, 0))


def read_materials(file: GltfFile, materials: list[Json]) -> Materials:
    texels: list[np.ndarray] = []
    total = 0

    @cache
    def stored(source: int | None, factor: tuple[float, ...], opaque: bool, smooth: bool) -> list[tuple]:
        nonlocal total
        image = Image.new("RGBA", (1, 1), "white") if source is None else _picture(file, source)
        image = _sized(_tinted(image, factor, opaque), smooth)
        levels = []
        for _ in range(_LEVELS):
            levels.append((total, *image.size))
            texels.append(np.frombuffer(image.tobytes(), np.uint32))
            total += len(texels[-1])
            image = image.reduce(2)
        check_limit(file.path, total, MAX_TEXELS, "pixels of texture")
        return levels

    levels, wraps, cutoffs = [], [], []
    for material in materials:
        factor, reference = base_colour(material)
        texture = file.document["textures"][reference["index"]] if reference else {}
        sampler = file.document["samplers"][texture["sampler"]] if "sampler" in texture else {}
        source = texture.get(
            "source", texture.get("extensions", {}).get("EXT_texture_webp", {}).get("source")
        )
        # A sprite has one layer, so a blended material is cut out too, where it is half clear.
        modes = {"OPAQUE": 0, "MASK": material.get("alphaCutoff", 0.5), "BLEND": 0.5}
        cutoffs.append(255 * modes[material.get("alphaMode", "OPAQUE")])
        levels.append(stored(source, tuple(factor), not cutoffs[-1], sampler.get("magFilter") != _NEAREST))
        wraps.append((sampler.get("wrapS", REPEAT), sampler.get("wrapT", REPEAT)))
    return Materials(
        np.concatenate(texels),
        np.array(levels, np.int32).transpose(2, 0, 1),
        np.array(wraps, np.int32).T,
        np.array(cutoffs, np.float32),
        np.array([bool(material.get("doubleSided")) for material in materials]),
    )


def _picture(file: GltfFile, index: int) -> Image.Image:
    try:
        with Image.open(io.BytesIO(file.image(index)), formats=("PNG", "JPEG", "WEBP")) as image:
            check_limit(file.path, image.width * image.height, MAX_IMAGE_PIXELS, "pixels in a texture")
            return image.convert("RGBA")
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(
            f"{file.path}: a texture is not a sound PNG, JPEG or WebP; export it again"
        ) from error


def _tinted(image: Image.Image, factor: tuple[float, ...], opaque: bool) -> Image.Image:
    ramp = np.linspace(0, 1, 256)
    colours = [to_srgb(to_linear(ramp) * share) for share in factor[:3]]
    alpha = np.ones(256) if opaque else ramp * factor[3]
    return image.point(np.rint(np.concatenate([*colours, alpha]) * 255).astype(int).tolist())


def _sized(image: Image.Image, smooth: bool) -> Image.Image:
    side = max(image.size)
    if side > _LARGEST_SIDE_PX:
        return image.reduce(-(-side // _LARGEST_SIDE_PX))
    if smooth and 1 < side < _SMOOTH_SIDE_PX:
        # An odd factor keeps each old texel's centre exact, which a palette of swatches relies on.
        factor = _SMOOTH_SIDE_PX // side | 1
        return image.resize((image.width * factor, image.height * factor), Image.Resampling.BILINEAR)
    return image
