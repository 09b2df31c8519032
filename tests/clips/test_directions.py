import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from game.clips import SheetOptions, load_clip
from game.clips.compass import parse_order, split_direction
from game.clips.direction_guess import guess_directions
from inference.support.errors import InputError
from tests.shared_data import DATA, needs_shared


def sheet(path, grid, cell=(16, 16), drawn=None):
    """Each cell holds a block in a colour of its own."""
    (columns, rows), (width, height) = grid, cell
    pixels = np.zeros((rows, height, columns, width, 4), np.uint8)
    for number in range(rows * columns) if drawn is None else drawn:
        pixels[number // columns, 3:-2, number % columns, 4:-4] = (number % 256, 90, 200, 255)
    Image.fromarray(pixels.reshape(rows * height, -1, 4)).save(path)
    return path


@pytest.mark.parametrize(
    ("tag", "parts"),
    [
        ("walk_up", ("walk", "N")),
        ("run-NE", ("run", "NE")),
        ("back", ("", "N")),
        ("Front Idle", ("Idle", "S")),
        ("walkDownLeft", ("walk", "SW")),
        ("run_left_up", ("run", "NW")),
        ("idle southeast", ("idle", "SE")),
        ("upper cut", ("upper cut", None)),
        ("backflip", ("backflip", None)),
    ],
)
def test_a_tag_splits_into_its_action_and_direction(tag, parts):
    assert split_direction(tag) == parts


@pytest.mark.parametrize("text", ["S,W,E,N", "down, left, right, up", "s w e n", "SWEN"])
def test_an_order_may_be_typed_in_several_ways(text):
    assert parse_order("directions", text) == "S,W,E,N"


@given(st.text(max_size=12))
def test_any_text_is_an_order_or_is_refused(text):
    try:
        order = parse_order("directions", text)
    except ValueError as error:
        assert "S,W,E,N" in str(error)
    else:
        assert parse_order("directions", order) == order


def test_a_whole_lpc_sheet_walks_on_rows_8_to_11(tmp_path):
    tags = load_clip(sheet(tmp_path / "a.png", (13, 21), (64, 64)), SheetOptions(layout="lpc")).tags
    assert tags["idle_N"] == [8 * 13] and tags["walk_E"] == list(range(11 * 13 + 1, 11 * 13 + 9))
    assert len(tags["slash_S"]) == 6


@pytest.mark.parametrize("rows", [21, 46, 54])
def test_a_whole_lpc_sheet_needs_no_option_and_its_newer_rows_idle_run_and_jump(tmp_path, rows):
    lengths = [*np.repeat([7, 8, 9, 6, 13], 4), 6, 6, *np.repeat([2, 5, 3, 3, 8, 2, 13, 6], 4)][:rows]
    drawn = [13 * row + column for row, length in enumerate(lengths) for column in range(length)]
    tags = load_clip(sheet(tmp_path / "a.png", (13, rows), (64, 64), drawn)).tags
    assert tags["walk_E"] == list(range(144, 152))
    if rows == 21:
        assert tags["idle_W"] == [117] and "run_E" not in tags
    else:
        assert (tags["idle_W"], tags["jump_S"], tags["run_E"]) == (
            [299, 300],
            [*range(364, 369)],
            [*range(533, 541)],
        )


def test_steps_that_mirror_each_other_do_not_turn_rows_into_columns(tmp_path):
    cells = np.zeros((4, 4, 32, 24, 4), np.uint8)
    cells[..., 2:24, 6:18, :], cells[..., 24:30, 8:16, :] = (200, 40, 40, 255), (40, 60, 200, 255)
    cells[:, 1, 26:30, 12:16] = cells[:, 3, 26:30, 8:12] = 0
    cells[0, :, 4:11, 7:17], cells[1, :, 2:12, 6:18] = (240, 200, 150, 255), (90, 50, 20, 255)
    cells[2, :, 4:11, 4:12] = cells[3, :, 4:11, 12:20] = (240, 200, 150, 255)
    Image.fromarray(cells.swapaxes(1, 2).reshape(128, 96, 4)).save(tmp_path / "a.png")
    assert str(guess_directions(load_clip(tmp_path / "a.png"))) == "--directions S,N,W,E"


def test_rpg_maker_sheets_offer_each_of_their_characters(tmp_path):
    path = sheet(tmp_path / "a.png", (12, 8), (24, 32))
    assert load_clip(path, SheetOptions(layout="rpgmaker")).tags["walk_W"] == [12, 13, 14, 13]
    assert load_clip(path, SheetOptions(layout="rpgmaker2000", slot=6)).tags["walk_E"] == [63, 64, 65, 64]


def test_short_figures_on_a_sheet_of_one_character_are_not_taken_for_eight(tmp_path):
    pixels = np.zeros((4, 64, 3, 48, 4), np.uint8)
    pixels[:, 36:62, :, 14:34] = 255
    Image.fromarray(pixels.reshape(256, 144, 4)).save(tmp_path / "gnome.png")
    assert load_clip(tmp_path / "gnome.png", SheetOptions(layout="rpgmaker")).layout.grid == (3, 4)


def test_a_skipped_row_is_left_untagged(tmp_path):
    tags = load_clip(sheet(tmp_path / "a.png", (5, 3)), SheetOptions(directions="-,S,E")).tags
    assert tags == {"walk_S": [5, 6, 7, 8, 9], "walk_E": [10, 11, 12, 13, 14]}


@pytest.mark.parametrize(
    ("grid", "options", "cause"),
    [
        ((4, 4), {"layout": "rpgmaker"}, "not laid out as rpgmaker"),
        ((9, 4), {"layout": "rpgmaker"}, "not laid out as rpgmaker"),
        ((3, 4), {"layout": "flare"}, "not laid out as flare"),
        ((5, 3), {"directions": "S,W,E,N"}, "4 directions were given, but it has 3 rows"),
        ((3, 4), {"layout": "rpgmaker", "slot": 2}, "only a 12x8"),
        ((3, 4), {"directions_in": "rows"}, "also give its directions"),
    ],
)
def test_options_that_do_not_fit_the_sheet_are_refused(tmp_path, grid, options, cause):
    with pytest.raises(InputError, match=f"a.png.*{cause}"):
        load_clip(sheet(tmp_path / "a.png", grid, (24, 24)), SheetOptions(**options))


def test_directions_are_saved_as_typed_and_replace_a_saved_layout():
    given = SheetOptions(directions="S,N,W,E", directions_in="columns")
    assert SheetOptions.from_fields(given.to_fields()) == given
    assert SheetOptions(layout="lpc").overridden_by(given) == given


def test_a_plain_run_on_four_rows_is_not_taken_for_directions(tmp_path):
    assert guess_directions(load_clip(sheet(tmp_path / "a.png", (5, 4)))) is None


@needs_shared
@pytest.mark.parametrize(
    ("name", "order"),
    [
        ("$gingerbread_man.png", "S,W,E,N"),
        ("bat_fullsheet.png", "S,W,E,N"),
        ("stendhal_death.png", "N,E,S,W"),
        ("lpc_walkcycle_male.png", "N,W,S,E"),
        ("ninja_adventure_1.png", "S,N,W,E"),
    ],
)
def test_real_sheets_are_noticed(name, order):
    assert guess_directions(load_clip(DATA / "clips" / "directional" / name)).directions == order
