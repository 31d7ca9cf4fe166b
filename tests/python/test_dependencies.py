"""scripts/dependencies.py, on a small tree of its own."""

import shutil
import subprocess
import sys

import pytest
from support import ROOT

# Each folder's links, and those that it exports, as CMake lists them.
TARGETS = {
    "boundary": ("", ""),
    "io": ("rodasolo::boundary;GDAL::GDAL", "rodasolo::boundary;$<LINK_ONLY:GDAL::GDAL>"),
    "soil": ("rodasolo::boundary", "rodasolo::boundary"),
    "sim": ("rodasolo::io", "rodasolo::io"),
}


def violations(root, file, include):
    shutil.copytree(ROOT / "scripts", root / "scripts")
    rows = []
    for name, lists in TARGETS.items():
        folder = root / "server" / name
        folder.mkdir(parents=True)
        (folder / "a.h").touch()
        (folder / "a.cc").touch()
        rows.append("\t".join([f"rodasolo_{name}", str(folder), "a.cc", *lists]))
    (root / "server/io/reader.h").write_text("#include <gdal.h>\n")
    (root / "server" / file).write_text(f"#include <vector>\n#include {include}\n")
    (root / "build").mkdir()
    (root / "build/targets.tsv").write_text("\n".join(rows))
    command = [sys.executable, root / "scripts/dependencies.py", root / "build"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == bool(done.stderr)
    return done.stderr


def test_a_target_may_use_what_its_links_export(tmp_path):
    assert violations(tmp_path, "sim/a.cc", '"boundary/a.h"') == ""


@pytest.mark.parametrize(
    ("file", "include", "missing"),
    [
        ("soil/a.cc", '"io/a.h"', "rodasolo_io"),
        ("boundary/a.h", '"sim/a.h"', "rodasolo_sim"),
        ("sim/a.cc", "<boost/asio.hpp>", "Boost::headers"),
        ("sim/a.cc", '"io/reader.h"', "GDAL::GDAL"),
    ],
)
def test_any_other_include_is_named_with_its_line(tmp_path, file, include, missing):
    assert violations(tmp_path, file, include).startswith(
        f"server/{file}:2: {include[1:-1]} needs {missing},"
    )
