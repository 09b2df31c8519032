import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from game.booth.config import TEMPLATE, BoothConfig, read_config
from game.cli import main
from inference.support.errors import InputError

SAMPLE = '# Fair\ntitle = "Café  Zürich"\ngames = ["Reach", "pond"]\nround_seconds = 30\ncamera = 1\n'


def read(folder, content, **more):
    path = folder / "booth.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_config(path, **more)


def test_the_template_states_the_defaults(tmp_path):
    assert read(tmp_path, TEMPLATE) == read(tmp_path, "") == BoothConfig()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_editor_gives_the_same_booth(tmp_path, encoding, newline):
    config = read(tmp_path, SAMPLE.replace("\n", newline).encode(encoding))
    assert config == BoothConfig("Café Zürich", games=("reach", "pond"), round_seconds=30, camera=1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("round_second = 3", "line 3: round_second: .*did you mean round_seconds"),
        ('round_seconds = "30"', "line 3: round_seconds: must be a number"),
        ("round_seconds = nan", "line 3: round_seconds"),
        ("round_seconds = true", "line 3: round_seconds"),
        ('games = [\n"pond",\n"medow",\n]', "line 5: games: .*did you mean meadow"),
        ("games = []", "line 3: games: must list"),
        ("games = [pond]", "line 3: "),
        ("title = “Hi”", "line 3: .*plain quotes"),
        ('title = "Hi', "line 3: "),
        ('logo = "C:\\booth\\logo.png"', "line 3: .*single quotes"),
        ('logo = "art\\new.png"', "line 3: logo: .*single quotes"),
        ('logo = "none.png"', "line 3: logo: .*none.png is missing"),
        ('logo = "booth.toml"', "line 3: logo: .*cannot be read as a picture"),
        ('camera = "none.mp4"', "line 3: camera: .*no such video"),
        ("camera = -1", "line 3: camera"),
        ("camera_rotation = 45", "line 3: camera_rotation: .*unknown.*90"),
        ("input = 'haed'", "line 3: input: .*did you mean head"),
        ("display = 2", "line 3: display: there is no screen 2"),
        ("fullscreen = True", "line 3: .*true"),
        ("[booth]\ntitle = 'a'", "line 3: booth: .*no \\[sections\\]"),
        ("camera = 0\ncamera = 1", "line 4: .*given twice"),
        ("version = 2", "line 3: version: .*newer"),
        ("title = 1\ndisplay = 'a'", "line 3: title.*line 4: display"),
    ],
)
def test_a_mistake_is_reported_by_line(tmp_path, text, message):
    with pytest.raises(InputError, match=f"booth.toml: {message}"):
        read(tmp_path, f"# title = games\n\n{text}\n", displays=2)


def test_a_sideways_camera_and_head_pointing_reach_the_window(tmp_path, capsys):
    read(tmp_path, "camera_rotation = 270\ninput = 'head'")
    assert main(["booth", "--check", str(tmp_path / "booth.toml")]) == 0
    shown = dict(line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines())
    assert (shown["camera_rotation"], shown["input"], shown["camera"]) == ("270", "head", "0")


def test_a_legacy_encoding_is_named_by_line(tmp_path):
    with pytest.raises(InputError, match="line 2 is not UTF-8"):
        read(tmp_path, SAMPLE.encode("cp1252"))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(SAMPLE)), st.binary(max_size=6))
def test_damage_gives_a_booth_or_a_line_number(tmp_path, place, damage):
    try:
        assert read(tmp_path, SAMPLE[:place].encode() + damage + SAMPLE[place:].encode()).games
    except InputError as error:
        assert "line " in str(error)


def test_setup_writes_a_file_once_and_fetches_the_models(tmp_path, monkeypatch, capsys):
    asked = []
    monkeypatch.setattr("game.cli.booth.main", lambda words: asked.append(words))
    monkeypatch.setattr("game.cli.booth.missing_bytes", lambda: 0 if asked else 1)
    path = tmp_path / "booth.toml"
    assert main(["booth", "--setup", str(path)]) == 0
    assert path.read_text() == TEMPLATE and asked == [["models"]]
    path.write_text("title = 'Mine'")
    assert main(["booth", "--setup", str(path)]) == 0
    shown = capsys.readouterr().out
    assert "Mine" in shown and "runs offline" in shown and len(asked) == 1
