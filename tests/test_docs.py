import re

from core_models.imaging import read_picture
from tests.pictures import ROOT, saved, small_photo

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("assets/weights/*.md")]


def test_the_api_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path / "scan.tif", small_photo())
    exec(re.search("```python(.*?)```", (ROOT / "docs/api.md").read_text(encoding="utf-8"), re.DOTALL)[1], {})
    assert read_picture("coloured.tif").pixels.shape == (96, 96, 3)
    assert read_picture("landscape.png").size == (256, 192)


def _headings(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def _leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in _headings(target))


def test_links_and_pictures_lead_somewhere():
    links = [
        (page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)]+)", page.read_text(encoding="utf-8"))
    ]
    assert links and [(page.name, link) for page, link in links if not _leads_somewhere(page, link)] == []
