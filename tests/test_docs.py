"""The manual points only at what exists."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md"), *(ROOT / "assets").rglob("*.md")]


def test_each_idea_is_in_the_file_that_the_architecture_page_names():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    ideas = page.split("## Where each idea is")[1].split("\n## ")[0]
    rows = re.findall(r"\| `(\S+\.py)` \| (.+) \|", ideas)
    missing = [
        (file, name)
        for file, names in rows
        for name in re.findall(r"`(\w+)`", names)
        if not re.search(rf"(def |class |^){name}\b", (ROOT / file).read_text("utf-8"), re.MULTILINE)
    ]
    assert len(rows) > 20 and not missing


def test_every_link_and_source_file_that_a_page_names_exists():
    missing = []
    for page in PAGES:
        text = page.read_text("utf-8")
        links = [page.parent / link for link in re.findall(r"\]\((?!https?:)([^)#\s]+)", text)]
        sources = [
            ROOT / file for file in re.findall(r"`((?:game|inference|tests|assets)/[a-z_/]+\.py)`", text)
        ]
        missing += [(page.name, str(path)) for path in links + sources if not path.exists()]
    assert not missing


def test_every_import_that_a_guide_teaches_is_in_the_interface():
    def imports(path):
        found = re.findall(
            r"^from ((?:game|inference)[\w.]*) import (.+)$", path.read_text("utf-8"), re.MULTILINE
        )
        return {(module, name) for module, names in found for name in names.split(", ")}

    taught = set().union(*map(imports, [*PAGES, *(ROOT / "docs" / "examples").glob("*.py")]))
    assert taught == imports(ROOT / "docs" / "api.md")
