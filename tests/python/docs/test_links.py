"""The manual's links resolve, and every page and image is reachable."""

import re
from urllib.parse import unquote, urlsplit

from manual import PAGES, anchors, links
from support import ROOT


def targets(page):
    """Each relative link, with the path and the fragment that it names."""
    for link in links(page):
        url = urlsplit(link)
        if not url.scheme:
            path = (ROOT / page).parent / unquote(url.path) if url.path else ROOT / page
            yield link, path.resolve(), unquote(url.fragment)


def test_every_relative_link_leads_to_a_file_and_to_its_heading():
    broken = [
        f"{page}: {link}"
        for page in PAGES
        for link, path, fragment in targets(page)
        if not path.exists() or (fragment and fragment not in anchors(path))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    listed = {path for _, path, _ in targets("README.md")}
    assert [page for page in PAGES[1:] if ROOT / page not in listed] == []


def test_every_image_is_shown():
    shown = {path for page in PAGES for _, path, _ in targets(page)}
    assert set(ROOT.glob("docs/images/*")) - shown == set()


def test_the_pages_that_the_source_names_exist():
    patterns = ["server/**/*.h", "proto/**/*.proto", "client/python/src/**/*.py", "scripts/*.py"]
    text = "".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern))
    named = set(re.findall(r"\bdocs/[\w/-]+\.md", text))
    assert len(named) > 5
    assert named - set(PAGES) == set()
