"""What ./dev package made, used outside the checkout."""

import os
import re
import shutil
import sys
import zipfile
from pathlib import Path

import end_to_end
import pytest
from containers import PACKAGES, Container, output, package
from support import ROOT

import rodasolo


@pytest.fixture(scope="module")
def usr(tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    for deb in PACKAGES.glob("*.deb"):
        output("dpkg-deb", "--extract", deb, root)
    return root / "usr"


def files_under(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_installs_a_package_that_passes_the_end_to_end_check_on_the_debs_program(
    source, usr, tmp_path
):
    url = f"git+{ROOT.as_uri()}#subdirectory=client/python"
    python = tmp_path / "venv/bin/python"
    output(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--no-compile"]
    output(*pip, package("*.whl") if source == "wheel" else url)
    job = shutil.copy(end_to_end.__file__, tmp_path)
    used = output(python, job, cwd=tmp_path, env={"PATH": f"{usr / 'bin'}:{os.defpath}"})
    library, program = map(Path, used.splitlines())
    assert library.is_relative_to(tmp_path)
    assert program == usr / "bin/rodasolo"


def test_a_cmake_project_serves_its_own_soil_from_a_machine_with_no_gdal(usr, tmp_path):
    shutil.copytree(usr / "share/rodasolo/examples/cpp", tmp_path / "project")
    shutil.copy(package("librodasolo-dev_*.deb"), tmp_path / "libraries.deb")
    with (
        Container("rodasolo-outside", volumes=[f"{tmp_path}:/mnt"]) as machine,
        rodasolo.launch(binary=usr / "bin/rodasolo") as server,
    ):
        machine.run("dpkg", "--install", "/mnt/libraries.deb")
        assert not re.search("gdal|draco|boost|spdlog", machine.run("dpkg-query", "--show"))
        machine.run("cmake", "-S", "/mnt/project", "-B", "/build")
        machine.run("cmake", "--build", "/build")
        stop = re.search(r"x = (\S+) m", machine.run("/build/example_client", server.address))
        assert float(stop[1]) == pytest.approx(2, abs=0.05)  # Its goal.
        machine.start(["/build/example_soil", "127.0.0.1:0"])
        machine.wait_until(lambda: re.search("listening on .*\n", machine.log))
        solver = re.search("listening on (.*)", machine.log)[1]
        end_to_end.climb(server, end_to_end.write_slope(tmp_path), solver)


def test_the_headers_keep_to_their_own_folder_and_include_none_that_is_missing(usr):
    assert [path.name for path in (usr / "include").iterdir()] == ["rodasolo"]
    for header in (usr / "include").rglob("*.h"):
        for name in re.findall(r'#include "(?!absl/)(.+)"', header.read_text()):
            found = [usr / folder / name for folder in ("include", "include/rodasolo")]
            assert any(map(Path.exists, found)), f"{header} includes {name}"


def test_cmake_installs_what_the_debs_hold(usr, tmp_path):
    output("cmake", "--install", ROOT / "build/release", "--prefix", tmp_path)
    assert files_under(tmp_path) == files_under(usr)


def test_the_zip_holds_the_addon_where_godot_looks_for_it():
    with zipfile.ZipFile(package("*.zip")) as archive:
        names = {name for name in archive.namelist() if not name.endswith("/")}
    assert names == set(output("git", "ls-files", "addons", cwd=ROOT / "client/godot").split())


def test_everything_has_the_programs_version(usr):
    version = output(usr / "bin/rodasolo", "--version").split()[-1]
    names = [path.name for path in PACKAGES.iterdir()]
    assert len(names) == 5
    assert all(re.search(r"\d+\.\d+\.\d+", name)[0] == version for name in names)
    tags = re.findall(
        r"newTag: ([\d.]+)", (ROOT / "deploy/kubernetes/kustomization.yaml").read_text()
    )
    assert tags == [version, version]
