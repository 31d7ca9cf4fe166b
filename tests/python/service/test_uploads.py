"""Files of the client's machine, on a server that cannot read them."""

import io
import random
from pathlib import Path

import numpy as np
import pytest
from deployment import ANY_PORT, Code, code_of, metrics, refused, serving, stubs
from sample_files import (
    OBJ,
    SOLID,
    TRIANGLE,
    gltf,
    ground,
    height,
    isis_label,
    level_grid,
    level_pixels,
    pds4_label,
    pds_label,
    urdf,
    write,
)
from support import eventually

import rodasolo
from rodasolo import v1

SCENARIO = """\
# Überall: text before a name must not shift it.
terrain:
  heightfield: {file: &grid ../maps/level.asc}
  bodies:
    - mesh: "shapes/my rock.gltf"
    - {mesh: %s}
soil:
  bekker:
    map: {file: *grid, soils: [{value: 2, bekker: {preset: lunar}}]}
rovers:
  - urdf: ./robot.urdf
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    data = write(tmp_path_factory.mktemp("data"), {"lab/yard.asc": level_grid(7)})
    with serving("--data-dir", data, "--http", ANY_PORT) as server:
        yield server


@pytest.fixture
def project(tmp_path):
    files = {
        "maps/level.asc": level_grid(2),
        "elsewhere/rock.obj": OBJ,
        "run/shapes/my rock.gltf": gltf("parts/my triangle.bin"),
        "run/shapes/parts/my triangle.bin": TRIANGLE,
        "run/robot.urdf": urdf(5),
        "run/run.yaml": (SCENARIO % (tmp_path / "elsewhere/rock.obj")).encode(),
    }
    return write(tmp_path, files) / "run/run.yaml"


def test_a_scenarios_files_are_sent_and_give_the_bits_of_reading_them_in_place(
    lab, server, project
):
    sent, in_place = lab.create(project), server.create(project)
    assert metrics(lab)["rodasolo_uploaded_bytes"] == 0
    assert height(sent) == 2
    assert sent.step(30, speed=0.3).rovers == in_place.step(30, speed=0.3).rovers
    with sent.snapshot() as snapshot:
        assert lab.resume(snapshot).step(5).rovers == in_place.step(5).rovers
    assert sent.reset().rovers == in_place.reset().rovers
    with lab.open_body(project, probe_terrain=True) as body:
        assert len(body.wheels) == 4


def test_an_error_keeps_the_scenarios_name_and_line(lab, project):
    project.write_text(project.read_text() + "rate: -1\n")
    with refused(Code.INVALID_ARGUMENT, r"^run\.yaml:12: rate"):
        lab.create(project)
    assert metrics(lab)["rodasolo_uploaded_bytes"] == 0


def test_every_form_of_scenario_finds_files_in_the_working_folder(
    lab, server, tmp_path, monkeypatch
):
    monkeypatch.chdir(write(tmp_path, {"level.asc": level_grid(2)}))
    message = v1.Scenario(terrain={"heightfield": {"file": "level.asc"}})
    for scenario in (ground("level.asc"), "terrain: {heightfield: {file: level.asc}}", message):
        assert height(lab.create(scenario)) == height(server.create(scenario)) == 2
    assert message.terrain.heightfield.file == "level.asc"
    soil = {"bekker": {"map": {"file": "level.asc", "soils": [{"value": 2}]}}}
    for form in (soil, v1.Soil(**soil)):
        assert server.create().set_soil(form).epoch == 1


def test_paths_follow_the_servers_rules_whether_or_not_files_are_uploaded(
    lab, server, tmp_path, monkeypatch
):
    monkeypatch.chdir(write(tmp_path, {"maps/level.asc": level_grid(2)}))
    monkeypatch.setenv("HOME", str(tmp_path / "maps"))
    merged = "terrain: {heightfield: {<<: [{file: maps/level.asc}, {file: absent.asc}]}}"
    for client in (lab, server):
        for scenario in (ground("maps\\level.asc"), ground("~/level.asc"), merged):
            assert height(client.create(scenario)) == 2
        for absent in ("none", "null", "~"):
            assert client.create(f"rovers: [{{urdf: {absent}}}]").step().step == 1


def test_sidecar_files_are_uploaded_and_nothing_else_is(lab, tmp_path):
    scaled = b'<PAMDataset><PAMRasterBand band="1"><Scale>10</Scale></PAMRasterBand></PAMDataset>'
    files = {"level.asc": level_grid(2), "level.asc.aux.xml": scaled, "level.txt": b"notes"}
    files |= {"pixels.img": level_pixels(3), "pds.lbl": pds_label("PIXELS.IMG")}
    files |= {"isis.lbl": isis_label("pixels.img"), "pds4.xml": pds4_label("pixels.img")}
    files |= {"in/up.gltf": gltf("../level.txt"), "in/out.lbl": pds_label(tmp_path / "level.txt")}
    write(tmp_path, files)
    for name, level in {"level.asc": 20, "pds.lbl": 3, "isis.lbl": 3, "pds4.xml": 3}.items():
        assert height(lab.create(ground(tmp_path / name))) == level
    with lab.upload(
        *(tmp_path / name for name in ("level.asc", "in/up.gltf", "in/out.lbl"))
    ) as sent:
        assert sent.names == ["level.asc", "level.asc.aux.xml", "up.gltf", "out.lbl"]


def test_a_rovers_meshes_are_uploaded_and_a_urdfs_only_from_its_package(lab, tmp_path):
    meshes = {"a": "package://bot/meshes/m.obj", "b": "../meshes/m.obj", "c": "../../private.obj"}
    files = {f"bot/urdf/{name}.urdf": urdf(5, mesh) for name, mesh in meshes.items()}
    files |= {"bot/package.xml": b"<package/>", "bot/meshes/m.obj": SOLID, "private.obj": SOLID}
    files["bot/urdf/run.yaml"] = b"""rovers:
      - {urdf: a.urdf, every_wheel: {mesh: {file: ../meshes/m.obj}}}
      - {urdf: b.urdf, start: {y: 2}}
      - {urdf: c.urdf, start: {y: 4}}
      - {chassis: {colliders: [{mesh: ../meshes/m.obj}]}, start: {y: 6}}"""
    rovers = lab.create(write(tmp_path, files) / "bot/urdf/run.yaml").scenario.rovers
    assert [len(rover.chassis.colliders) for rover in rovers] == [1, 1, 0, 1]
    assert len(rovers[0].wheels[3].mesh.surface.triangles) == 3 * 8
    with lab.upload(tmp_path / "bot/urdf/a.urdf") as sent:
        assert (
            lab.create("rovers: [{urdf: a.urdf}]", upload=sent).scenario.rovers[0].chassis.colliders
        )


def test_the_data_folder_stays_nameable_beside_the_clients_own_files(lab, tmp_path):
    robot = {"rovers": [{"urdf": write(tmp_path, {"robot.urdf": urdf(5)}) / "robot.urdf"}]}
    assert height(lab.create(ground("lab/yard.asc") | robot)) == 7


def test_a_name_that_is_not_on_this_machine_is_the_data_folders(lab, tmp_path):
    write(tmp_path, {"run.yaml": str(ground("lab/yard.asc")).encode()})
    assert height(lab.create(tmp_path / "run.yaml")) == 7
    with refused(Code.NOT_FOUND, str(Path.cwd() / "lab/absent.asc")):
        lab.create(ground("lab/absent.asc"))


def test_a_large_file_arrives_whole_and_serves_many_simulations(lab, tmp_path):
    heights = np.array(random.Random(1).choices(range(100), k=600 * 600), "<f4").reshape(600, 600)
    label = pds_label("big.img").replace(b"= 3\n", b"= 600\n").replace(b"= 12\n", b"= 2400\n")
    scenario = str(ground("maps/big.lbl", cell=[1000, 1000])).encode()
    files = {"maps/big.lbl": label, "maps/big.img": heights.tobytes(), "run.yaml": scenario}
    with lab.upload(write(tmp_path, files | {".git/config": b""})) as sent:
        assert sorted(sent.names) == sorted(files)
        first, second = (lab.create("run.yaml", upload=sent) for _ in range(2))
    for simulation in (first, second):
        assert np.array_equal(simulation.terrain().heights, heights[::-1])
    with refused(Code.NOT_FOUND, sent.id):
        lab.create("run.yaml", upload=sent)


@pytest.mark.parametrize(
    "name", ["..", "../x", "a/../../x", "a//b", "a/", ".", "a\\b", "a\0b", "a\nb", "x" * 300]
)
def test_a_name_must_be_a_plain_relative_path(lab, name):
    with refused(Code.INVALID_ARGUMENT):
        lab.upload({name: b"data"})


def test_an_absolute_name_writes_nothing(lab, tmp_path):
    with refused(Code.INVALID_ARGUMENT):
        lab.upload({str(tmp_path / "planted"): b"data"})
    assert not list(tmp_path.iterdir())


def test_a_malformed_stream_is_refused_and_leaves_nothing(lab):
    for names in ([], [""], ["a", "a"], ["a", "a/b"], ["a/b", "a"]):
        parts = (v1.UploadFilesRequest(name=name, data=b"data") for name in names)
        assert code_of(stubs(lab)[0].UploadFiles, parts) == Code.INVALID_ARGUMENT
    assert metrics(lab)["rodasolo_uploaded_bytes"] == 0


def test_a_file_that_cannot_be_read_cancels_the_upload_and_is_named(lab, tmp_path):
    with pytest.raises(rodasolo.NotFoundError, match=r"absent\.tif"):
        lab.upload({"first": bytes(3 << 20), "second": tmp_path / "absent.tif"})
    eventually(lambda: metrics(lab)["rodasolo_uploaded_bytes"] == 0)


def test_an_upload_opens_no_other_file(lab, tmp_path):
    write(tmp_path, {"level.asc": level_grid(2), "run.yaml": b"rate: 10"})
    with lab.upload({"a": b""}) as sent:
        for file in (tmp_path / "level.asc", "../" * 30 + str(tmp_path / "level.asc")):
            with refused(Code.PERMISSION_DENIED):
                lab.create(ground(file), upload=sent)
        source = {"upload": sent.id, "path": "../" * 30 + str(tmp_path / "run.yaml")}
        request = v1.CreateSimulationRequest(scenario=source)
        assert code_of(stubs(lab)[0].CreateSimulation, request) == Code.PERMISSION_DENIED


def test_a_new_soils_map_is_uploaded_too(lab, project, tmp_path):
    soils = [{"value": 2, "bekker": {"preset": "lunar"}}]
    mapped = {"file": str(tmp_path / "maps/level.asc"), "size": [9, 9], "soils": soils}

    def sinkage(soil):
        with lab.create() as simulation:
            simulation.set_soil({"bekker": soil})
            return simulation.step(120, brake=1).rovers[0].wheels[0].sinkage

    assert sinkage({"map": mapped}) == sinkage({"preset": "lunar"}) != sinkage({})


def test_files_may_be_given_in_any_ordinary_form(lab, tmp_path):
    write(tmp_path, {"in/a.txt": b"a", "in/b.txt": b"b"})
    a, b = tmp_path / "in/a.txt", tmp_path / "in/b.txt"
    with a.open("rb") as opened:
        for files in (
            [a, str(b)],
            ({a}, [(b,)]),
            tmp_path.glob("in/*"),
            [opened, {"b.txt": b}],
            {Path("a.txt"): bytearray(b"a"), "b.txt": io.StringIO("b")},
        ):
            with lab.upload(files) as sent:
                assert sorted(sent.names) == ["a.txt", "b.txt"]
    with lab.upload({"maps": tmp_path / "in"}) as sent:
        assert sent.names == ["maps/a.txt", "maps/b.txt"]
    for wrong in (None, 3, b"data", io.BytesIO(b"data"), [], {"a": 3}, {3: b""}, {"a": "x\ny"}):
        with pytest.raises(rodasolo.InvalidInputError):
            lab.upload(wrong)


@pytest.mark.parametrize(
    "names",
    [
        ["dem.bil", "dem.HDR", "dem.blw", "dem.prj", "dem.stx"],
        ["dem.jp2", "dem.j2w", "dem.jp2.aux.xml"],
        ["dem.ers", "dem"],
        ["dem.sgrd", "dem.sdat"],
        ["dem.dae"],
    ],
)
def test_each_raster_format_brings_its_own_sidecar_files(lab, tmp_path, names):
    write(tmp_path, dict.fromkeys([*names, "dem.rst", "dem.txt", "other.hdr"], b"data"))
    with lab.upload(tmp_path / names[0]) as sent:
        assert sent.names == names
