"""scripts/dependencies.py, on a small tree of its own."""

import shutil
import subprocess
import sys

import pytest
from support import ROOT

# Each folder's links, and those that it passes on, as CMake lists them.
TARGETS = {
    "contact": ("", ""),
    "terrain": ("rodasolo::contact;GDAL::GDAL", "rodasolo::contact;$<LINK_ONLY:GDAL::GDAL>"),
    "soil": ("rodasolo::contact", "rodasolo::contact"),
    "sim": ("rodasolo::terrain", "rodasolo::terrain"),
}


def faults(root, file, include):
    shutil.copytree(ROOT / "scripts", root / "scripts")
    rows = []
    for name, lists in TARGETS.items():
        folder = root / "server" / name
        folder.mkdir(parents=True)
        (folder / "a.h").touch()
        (folder / "a.cc").touch()
        rows.append("\t".join([f"rodasolo_{name}", str(folder), "a.cc", *lists]))
    (root / "server/terrain/reader.h").write_text("#include <gdal.h>\n")
    (root / "server" / file).write_text(f"#include <vector>\n#include {include}\n")
    (root / "build").mkdir()
    (root / "build/targets.tsv").write_text("\n".join(rows))
    command = [sys.executable, root / "scripts/dependencies.py", root / "build"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == bool(done.stderr)
    return done.stderr


def test_a_target_may_use_what_its_links_pass_on(tmp_path):
    assert faults(tmp_path, "sim/a.cc", '"contact/a.h"') == ""


@pytest.mark.parametrize(
    ("file", "include", "missing"),
    [
        ("soil/a.cc", '"terrain/a.h"', "rodasolo_terrain"),
        ("contact/a.h", '"sim/a.h"', "rodasolo_sim"),
        ("sim/a.cc", "<boost/asio.hpp>", "Boost::headers"),
        ("sim/a.cc", '"terrain/reader.h"', "GDAL::GDAL"),
    ],
)
def test_any_other_include_is_named_with_its_line(tmp_path, file, include, missing):
    assert faults(tmp_path, file, include).startswith(
        f"server/{file}:2: {include[1:-1]} needs {missing},"
    )
