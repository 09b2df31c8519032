from game.character.editor import new_project
from game.character.project_file import load_project, save_project
from game.character.saving import Saving


def test_a_project_edited_between_two_sittings_is_not_written_over(tmp_path):
    path, project, first, later = tmp_path / "poses.json", new_project(), Saving(), Saving()
    save_project(path, project)
    first.begin(project, path)
    assert first.save(project, path) is None and not first.edited_elsewhere(path)
    first.autosave(project)
    first.close()
    project = later.resume()
    assert not later.edited_elsewhere(path)
    path.write_text(path.read_text().replace('"idle"', '"theirs"'))
    assert later.edited_elsewhere(path)
    assert list(load_project(later.save(project, path)).animations) == ["theirs"]
    assert list(load_project(path).animations) == ["idle"]
    later.close()
