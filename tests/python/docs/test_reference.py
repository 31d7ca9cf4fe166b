"""The generated pages are up to date, and the program accepts the keys that they list."""

import re
import subprocess
import sys

import pytest
from support import ROOT

import rodasolo

FOLDER = ROOT / "docs/reference"


def test_the_reference_matches_the_proto_files(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/reference.py", tmp_path], check=True)
    fresh, committed = ({p.name: p.read_text() for p in f.iterdir()} for f in (tmp_path, FOLDER))
    stale = [name for name in fresh | committed if fresh.get(name) != committed.get(name)]
    assert stale == [], "run ./dev format"


def sections():
    """Each heading's path of keys, and the keys in its first table."""
    for section in re.split(r"^##+ ", (FOLDER / "scenario.md").read_text(), flags=re.MULTILINE)[1:]:
        path = re.match(r"`(.*)`|", section)[1]
        table = section.partition("| Key |")[2].partition("\n\n")[0]
        yield path.split(".") if path else [], re.findall(r"^\| `(\w+)`", table, re.MULTILINE)


def nested(path, keys):
    for key in reversed(path):
        keys = {key.removesuffix("[]"): [keys] if key.endswith("[]") else keys}
    return keys


def test_the_program_knows_every_key_of_the_scenario_reference_at_its_path(server):
    keys = [(path, key) for path, names in sections() for key in names]
    assert len(keys) > 150
    for path, key in keys:
        with pytest.raises(rodasolo.InvalidInputError) as error:
            server.create(str(nested(path, {f"{key}_": 0})))
        # The error names the misspelt key, and then suggests the right one.
        assert re.search(rf"\b{key}_\b.* {key}\b(?![.\[;])", str(error.value)), path
