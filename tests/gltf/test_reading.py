import json

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from inference.gltf.model import load_model
from inference.gltf.painting import paint_model
from inference.gltf.pixel_art import paint_pixel_art
from inference.gltf.sight import surface
from inference.raster.view import View
from inference.support.errors import InputError
from tests.gltf.samples import SQUARE, animated, person, saved, square
from tests.shared_data import DATA, needs_shared

RED, BLUE, CLEAR = (255, 0, 0, 255), (0, 0, 255, 255), (0, 255, 0, 0)
SIZE = (20, 20)


@pytest.fixture
def opened(tmp_path):
    return lambda writer, name="model.glb", hidden=(): load_model(saved(writer, tmp_path / name), hidden)


def picture(model, yaw_deg=0):
    return paint_model(model, model.rest, View(yaw_deg, 0, 10, (10, 10)), SIZE, oversample=1).astype(int)


def at(model, time_s):
    return model.points(model.stances(model.animations["move"], time_s)[0]).mean(axis=1)


@pytest.mark.parametrize("name", ["model.glb", "model.gltf"])
def test_a_base_colour_is_linear_and_multiplies_the_vertex_colour(opened, name):
    material = {"pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 0.2, 1]}}
    shown = picture(opened(square(material, COLOR_0=[(1, 0.2, 0)] * 4), name))
    assert shown[10, 10] == pytest.approx((188, 124, 0, 255), abs=3)


@pytest.mark.parametrize(
    ("wrap", "expected"),
    [(10497, (RED, BLUE, RED, BLUE)), (33071, (RED, BLUE, BLUE, BLUE)), (33648, (RED, BLUE, BLUE, RED))],
)
def test_a_texture_repeats_clamps_or_mirrors(opened, wrap, expected):
    shown = picture(opened(square(texture=[[RED, BLUE]], sampler={"wrapS": wrap}, uv_scale=2)))
    assert shown[10, 2::5] == pytest.approx(np.array(expected), abs=3)


def test_a_texture_is_upright_and_can_be_moved(opened):
    writer = square(texture=[[RED], [BLUE]])
    assert picture(opened(writer))[2, 10] == pytest.approx(RED, abs=3)
    reference = writer.document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    reference["extensions"] = {"KHR_texture_transform": {"offset": [0, 0.5]}}
    assert picture(opened(writer))[2, 10] == pytest.approx(BLUE, abs=3)


@pytest.mark.parametrize(("mode", "behind"), [("MASK", 255), ("BLEND", 255), ("OPAQUE", 0)])
def test_what_is_behind_a_cut_out_shows_through_it(opened, mode, behind):
    writer = square({"alphaMode": mode}, [[RED, CLEAR]])
    plain = {
        key: value
        for key, value in writer.document["meshes"][0]["primitives"][0].items()
        if key != "material"
    }
    writer.add("nodes", {"mesh": writer.add("meshes", {"primitives": [plain]}), "translation": [0, 0, -1]})
    shown = picture(opened(writer))
    assert (shown[10, 5, 2], shown[10, 15, 2]) == pytest.approx((0, behind), abs=3)


@pytest.mark.parametrize("two_sided", [False, True])
def test_a_back_is_drawn_only_if_the_material_has_two_sides(opened, two_sided):
    assert picture(opened(square({"doubleSided": two_sided})), 180)[..., 3].any() == two_sided


def test_a_mirrored_node_keeps_its_front(opened):
    writer = square()
    writer.document["nodes"][0]["matrix"] = np.diag([-1.0, 1, 1, 1]).ravel().tolist()
    assert picture(opened(writer))[..., 3].all()


@pytest.mark.parametrize(
    ("interpolation", "values", "expected"),
    [
        ("STEP", [(0, 0, 0), (4, 0, 0)], 0),
        ("LINEAR", [(0, 0, 0), (4, 0, 0)], 1),
        ("CUBICSPLINE", [(9, 0, 0), (0, 0, 0), (1, 0, 0), (2, 0, 0), (4, 0, 0), (9, 0, 0)], 0.71875),
    ],
)
def test_each_interpolation_and_the_ends_are_held(opened, interpolation, values, expected):
    model = opened(animated(square(), "translation", [1, 3], values, interpolation))
    assert [at(model, time_s)[0] for time_s in (0, 1.5, 5)] == pytest.approx([0, expected, 4])


def test_a_rotation_goes_the_short_way_at_an_even_rate(opened):
    model = opened(animated(square(), "rotation", [0, 1], [(0, 0, 0, 1), (0, 0, -np.sin(1), -np.cos(1))]))
    x, y, _ = model.stances(model.animations["move"], 0.25)[0].matrices[0, :3, 0]
    assert np.arctan2(y, x) == pytest.approx(0.5, abs=1e-5)


def test_morph_targets_take_their_defaults_and_are_animated(opened):
    writer = animated(square(), "weights", [0, 1], [0, 1])
    mesh = writer.document["meshes"][0]
    mesh["primitives"][0]["targets"] = [{"POSITION": writer.accessor(np.tile((2.0, 0, 0), (4, 1)))}]
    mesh["weights"] = [0.25]
    model = opened(writer)
    assert (model.points(model.rest)[0].mean(), at(model, 0)[0], at(model, 1)[0]) == pytest.approx(
        (0.5, 0, 2)
    )


def test_a_sparse_accessor_replaces_some_rows(opened):
    writer = square()
    indices = {"bufferView": writer._view(np.array([2], "<u2").tobytes()), "componentType": 5123}
    values = {"bufferView": writer._view(np.array([5, 5, 0], "<f4").tobytes())}
    writer.document["accessors"][0]["sparse"] = {"count": 1, "indices": indices, "values": values}
    model = opened(writer)
    assert model.points(model.rest).max(axis=1) == pytest.approx((5, 5, 0))


def test_each_pixel_knows_its_point_of_the_mesh(opened):
    model, view = opened(person()), View(-40, 10, 30, (32, 60))
    seen = surface(model, model.rest, view, (64, 64))
    rows, columns = np.nonzero(seen.triangle >= 0)
    corners = view.project(model.points(model.rest).T)[model.mesh.triangles[:, seen.triangle[rows, columns]]]
    found = (corners * seen.weights[:, rows, columns, None]).sum(axis=0)
    assert len(rows) > 200
    assert found == pytest.approx(
        np.column_stack([columns + 0.5, rows + 0.5, seen.depth[rows, columns]]), abs=0.02
    )


def test_pixel_art_holds_still_under_a_tremor(opened):
    model, view = opened(person()), View(-40, 10, 30, (32, 60))
    nudge = np.eye(4)
    nudge[0, 3] = 0.03 / view.px_per_m
    stances = [model.rest, model.rest.moved(nudge)] * 3
    steady = paint_pixel_art(model, stances, view, (64, 64))[-2:]
    alone = [paint_pixel_art(model, [stance], view, (64, 64))[0] for stance in stances[:2]]
    assert 3 * (steady[0] != steady[1]).any(axis=2).sum() < (alone[0] != alone[1]).any(axis=2).sum()


@pytest.mark.parametrize(
    "uri", ["../data.bin", "..%2Fdata.bin", "..\\data.bin", "https://example.invalid/a.bin", "{outside}"]
)
@pytest.mark.windows
def test_nothing_outside_its_folder_is_read(tmp_path, uri):
    (tmp_path / "data.bin").write_bytes(SQUARE.astype("<f4").tobytes())
    path = tmp_path / "inner" / "model.gltf"
    path.parent.mkdir()
    path.write_text(
        json.dumps(square().document | {"buffers": [{"uri": uri.format(outside=tmp_path / "data.bin")}]})
    )
    with pytest.raises(InputError, match="outside its folder"):
        load_model(path)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Kaydara FBX Binary  \0", "an FBX file.*Blender"),
        (b"", "not a glTF"),
        (square().packed(".glb")[:-9], "cut short"),
        (
            b'{"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_draco_mesh_compression"]}',
            "Draco.*Blender",
        ),
        (b'{"asset": {"version": "2.0"}, "nodes": [{"children": [1]}, {"children": [0]}]}', "own ancestor"),
        (square().packed(".gltf").replace(b'"count":4', b'"count":400000000'), "over the limit"),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_is_named(tmp_path, data, cause):
    (tmp_path / "model.glb").write_bytes(data)
    with pytest.raises(InputError, match=f"model.glb: .*{cause}"):
        load_model(tmp_path / "model.glb")


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_any_wrong_field_is_drawn_or_refused_by_name(tmp_path, data):
    document = place = json.loads(
        animated(square(texture=[[RED]]), "scale", [0, 1], np.ones((2, 3))).packed(".gltf")
    )
    while isinstance(place, dict | list):
        holder, key = (
            place,
            data.draw(st.sampled_from(list(place if isinstance(place, dict) else range(len(place))))),
        )
        place = holder[key]
    holder[key] = data.draw(st.sampled_from([None, -1, 0, 1, 99, 1.5, "x", [], {}]))
    (tmp_path / "model.gltf").write_text(json.dumps(document))
    try:
        model = load_model(tmp_path / "model.gltf")
        for stance in (model.stances(each, each.duration_s)[0] for each in model.animations.values()):
            assert paint_model(model, stance, View(0, 0, 10, (10, 10)), SIZE, "toon").shape == (*SIZE, 4)
    except InputError as error:
        assert "model.gltf" in str(error)


@needs_shared
def test_a_hidden_part_is_left_out():
    whole, less = (load_model(DATA / "models/train/knight.glb", hidden) for hidden in ((), ["handslot.r"]))
    assert whole.points(whole.rest)[2].max() > 1.9 > less.points(less.rest)[2].max()
    with pytest.raises(InputError, match="no part called Sword to hide; it has .*2H_Sword"):
        load_model(DATA / "models/train/knight.glb", ["Sword"])
