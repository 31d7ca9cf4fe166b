"""A client can make the server read only its data folder. Every file here is the test's own."""

import contextlib
import secrets

import pytest
from deployment import ANY_PORT, Code, code_of, refused, run, serving, start, stubs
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
from support import held_port

import rodasolo
from rodasolo import v1

FILES = {
    "level.asc": level_grid(2),
    "rock.obj": OBJ,
    "solid.obj": SOLID,
    "robot.urdf": urdf(5),
    "pixels.img": level_pixels(3),
    "triangle.bin": TRIANGLE,
}
# Each field that names a file: one that suits it, and a scenario with it.
FIELDS = {
    "Heightfield.file": ("level.asc", ground),
    "Body.mesh": ("rock.obj", lambda file: {"terrain": {"bodies": [{"mesh": str(file)}]}}),
    "Rover.urdf": ("robot.urdf", lambda file: {"rovers": [{"urdf": str(file)}]}),
    "Collider.mesh": (
        "solid.obj",
        lambda file: {"rovers": [{"chassis": {"colliders": [{"mesh": str(file)}]}}]},
    ),
    "WheelMesh.file": (
        "solid.obj",
        lambda file: {"rovers": [{"every_wheel": {"mesh": {"file": str(file)}}}]},
    ),
    "SoilMap.file": ("level.asc", lambda file: {"soil": mapped(file)}),
}


def mapped(file):
    return {"bekker": {"map": {"file": str(file), "size": [9, 9], "soils": [{"value": 2}]}}}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("files")
    for folder in ("data", "data/sub", "outside", "data-too"):
        write(root / folder, FILES)
    for name in FILES:
        (root / "data" / f"out-{name}").symlink_to(root / "outside" / name)
        (root / "data" / f"in-{name}").symlink_to(f"sub/{name}")
    (root / "data" / "door").symlink_to("../outside")
    return root


@pytest.fixture(scope="module")
def confined(root):
    with serving("--data-dir", root / "data") as server:
        yield server


def create(server, scenario, **source):
    """With no help from the package, which would upload the files."""
    request = v1.CreateSimulationRequest(scenario={"text": str(scenario), **source})
    return server._create(request)


def test_the_fields_tested_here_are_all_that_name_files():
    kinds = [kind for kind in vars(v1).values() if hasattr(kind, "FromString")]
    fields = [field for kind in kinds for field in kind.DESCRIPTOR.fields]
    naming = [field for field in fields if field.GetOptions().Extensions[v1.rule].path]
    assert {field.full_name.removeprefix("rodasolo.v1.") for field in naming} == {
        *FIELDS,
        "Rover.package_paths",  # It names folders; test_xacro.py tests it.
    }


@pytest.mark.parametrize("field", FIELDS)
def test_a_file_is_read_only_from_within_the_data_folder(confined, root, field):
    name, scenario = FIELDS[field]
    for inside in (name, f"sub/{name}", f"sub/../{name}", f"in-{name}", root / "data" / name):
        assert create(confined, scenario(inside)).step().step == 1
    for outside in (
        root / "outside" / name,
        root / "data-too" / name,
        f"../outside/{name}",
        f"sub/../../outside/{name}",
        f"out-{name}",
        f"door/{name}",
        f"door/../outside/{name}",
        f"absent/../door/{name}",
    ):
        with refused(Code.PERMISSION_DENIED, "--data-dir"):
            create(confined, scenario(outside))


def test_a_refusal_does_not_tell_whether_a_file_exists(confined, root):
    with refused(Code.PERMISSION_DENIED):
        create(confined, ground(root / "outside/absent.asc"))
    with refused(Code.NOT_FOUND):
        create(confined, ground("absent.asc"))


def test_the_scenarios_own_path_leads_nowhere_else(confined, root):
    assert height(create(confined, ground("level.asc"), path="sub/run.yaml")) == 2
    assert create(confined, {}, path=str(root / "outside/run.yaml")).step().step == 1
    for path in (root / "outside/run.yaml", "../outside/run.yaml", "door/run.yaml"):
        with refused(Code.PERMISSION_DENIED):
            create(confined, ground("level.asc"), path=str(path))


def test_every_call_that_takes_a_file_is_checked(confined, root):
    simulations, contacts = stubs(confined)
    simulation = confined.create()
    for folder, code in [("outside", Code.PERMISSION_DENIED), ("data", Code.OK)]:
        file = str(root / folder / "level.asc")
        message = {"scenario": {"terrain": {"heightfield": {"file": file}}}}
        soil = {"bekker": {"map": {"file": file, "soils": [{"value": 2}]}}}
        for call, request in [
            (simulations.CreateSimulation, v1.CreateSimulationRequest(scenario=message)),
            (contacts.OpenBody, v1.OpenBodyRequest(scenario=message, probe_terrain=True)),
            (contacts.OpenBody, v1.OpenBodyRequest(scenario={"scenario": {"soil": soil}})),
            (simulations.SetSoil, v1.SetSoilRequest(simulation=simulation.id, soil=soil)),
            (
                simulations.SetSoil,
                v1.SetSoilRequest(simulation=simulation.id, text=str({"soil": soil})),
            ),
        ]:
            assert code_of(call, request) == code, request


def test_a_fallback_soils_map_is_checked(confined, root, python_sand):
    def scenario(file):
        return {"soil": {"remote": {"address": python_sand.address, "fallback": mapped(file)}}}

    with refused(Code.PERMISSION_DENIED):
        create(confined, scenario(root / "outside/level.asc"))
    create(confined, scenario("level.asc")).delete()


@pytest.mark.parametrize(
    ("name", "label"), [("a.lbl", pds_label), ("b.lbl", isis_label), ("c.xml", pds4_label)]
)
def test_a_label_cannot_name_pixels_outside(confined, root, name, label):
    write(root / "data", {name: label("pixels.img")})
    assert height(create(confined, ground(name))) == 3
    for outside in ("../outside/pixels.img", "out-pixels.img", "door/pixels.img"):
        write(root / "data", {name: label(outside)})
        with refused(Code.PERMISSION_DENIED):
            create(confined, ground(name))
    for outside in (root / "outside/pixels.img", "../" * 9 + str(root / "outside/pixels.img")):
        with (
            confined.upload({name: label(outside)}) as files,
            pytest.raises(rodasolo.RodasoloError),
        ):
            confined.create(ground(name), upload=files)


def test_a_sidecar_file_that_is_a_link_to_the_outside_is_not_read(confined, root):
    scaled = b'<PAMDataset><PAMRasterBand band="1"><Scale>10</Scale></PAMRasterBand></PAMDataset>'
    write(root, {"outside/scale.xml": scaled, "data/own.asc.aux.xml": scaled})
    write(root / "data", {"own.asc": level_grid(2), "linked.asc": level_grid(2)})
    (root / "data/linked.asc.aux.xml").symlink_to(root / "outside/scale.xml")
    assert height(create(confined, ground("own.asc"))) == 20
    with contextlib.suppress(rodasolo.AccessError):
        assert height(create(confined, ground("linked.asc"))) == 2


def test_a_mesh_cannot_name_a_buffer_outside(confined, root):
    scenario = {"terrain": {"bodies": [{"mesh": "rock.gltf"}]}}
    write(root / "data", {"rock.gltf": gltf("sub/triangle.bin")})
    assert create(confined, scenario).step().step == 1
    outside = write(root / "outside", {"only.bin": TRIANGLE}) / "only.bin"
    for uri in (outside, "../outside/only.bin", "out-triangle.bin", "door/only.bin"):
        write(root / "data", {"rock.gltf": gltf(uri)})
        with pytest.raises((rodasolo.AccessError, rodasolo.InvalidInputError), match=r"rock\.gltf"):
            create(confined, scenario)


@pytest.mark.parametrize("name", ["mosaic.vrt", "disguised.tif"])
def test_a_vrt_is_not_opened(confined, root, name):
    vrt = f"""<VRTDataset rasterXSize="3" rasterYSize="3">
<VRTRasterBand dataType="Float32" band="1">
<SimpleSource><SourceFilename>{root}/outside/level.asc</SourceFilename></SimpleSource>
</VRTRasterBand></VRTDataset>"""
    write(root / "data", {name: vrt.encode()})
    with refused(Code.INVALID_ARGUMENT, "gdal_translate"):
        create(confined, ground(name))


def test_a_snapshot_brings_its_own_terrain_and_map_and_reads_no_file(confined, server, tmp_path):
    write(tmp_path, FILES)
    source = server.create(
        ground(tmp_path / "level.asc") | {"soil": mapped(tmp_path / "level.asc")}
    )
    with source.snapshot() as snapshot:
        resumed = confined.resume(snapshot)
    resumed.reset()
    assert resumed.step(10).rovers == source.step(10).rovers


def test_by_default_a_server_on_loopback_shares_its_working_folder(root, monkeypatch):
    monkeypatch.chdir(root / "data")
    with (
        start("serve", "--listen", ANY_PORT) as process,
        rodasolo.connect(process.address) as client,
    ):
        assert height(create(client, ground("level.asc"))) == 2
        with refused(Code.PERMISSION_DENIED):
            create(client, ground("../outside/level.asc"))


def test_by_default_a_server_beyond_loopback_shares_no_file_and_dials_no_solver(root, monkeypatch):
    monkeypatch.chdir(root / "data")
    token = secrets.token_hex(16)
    with start("serve", "--listen", "0.0.0.0:0", TOKEN=token) as process:
        address = process.address.replace("0.0.0.0", "127.0.0.1")
        with rodasolo.connect(address, token=token) as client, held_port(listening=False) as solver:
            with refused(Code.PERMISSION_DENIED, "--data-dir"):
                create(client, ground("level.asc"))
            with refused(Code.PERMISSION_DENIED, "--allow-solver"):
                client.create({"soil": {"remote": {"address": solver}}})
            assert height(client.create(ground("level.asc"))) == 2  # By an upload.


def test_a_data_folder_that_is_absent_is_named_at_the_start(tmp_path):
    result = run("serve", "--listen", ANY_PORT, "--data-dir", tmp_path / "absent")
    assert result.returncode == 1
    assert "--data-dir" in result.stderr
