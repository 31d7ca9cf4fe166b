"""xacro files and ROS packages, in the program and in this package."""

import json
import os
import shutil
import subprocess

import pytest
from deployment import Code, refused, serving
from sample_files import SOLID, TRIANGLE, gltf, urdf, write
from support import cli, eventually

import rodasolo
from rodasolo import v1
from rodasolo.__main__ import main
from rodasolo._urdf import expander
from rodasolo.sweep import load_study, run_study

OPEN = '<robot name="r" xmlns:xacro="http://www.ros.org/wiki/xacro">'
MAST = """<xacro:macro name="mast"><link name="mast"><inertial><mass value="2"/>
<inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link></xacro:macro>"""


def xacro(head="", mass="5", mesh=None, tail=""):
    """The robot of `urdf`, with more elements before and after its own."""
    text = urdf(mass, mesh).decode().replace('<robot name="r">', OPEN + head)
    return text.replace("</robot>", f"{tail}</robot>").encode()


def manifest(name):
    return f"<package><!-- <name>old</name> --><name> {name} </name></package>".encode()


def fixed(parent, child):
    ends = f'<parent link="{parent}"/><child link="{child}"/>'
    return f'<joint name="to_{child}" type="fixed">{ends}</joint>'


def masses(simulation):
    return [rover.chassis.mass for rover in simulation.scenario.rovers]


def run(file, **keys):
    """What `rodasolo run` prints on stderr for a rover, and the rover as a snapshot has it."""
    scenario, snapshot = file.with_name("run.json"), file.with_name("run.snapshot")
    scenario.write_text(json.dumps({"duration": 0.05, "rovers": [{"urdf": file.name, **keys}]}))
    snapshot.unlink(missing_ok=True)
    done = cli("run", scenario, "--save", snapshot)
    assert "Traceback" not in done.stderr
    return done.stderr, snapshot if done.returncode == 0 else None


@pytest.fixture
def root(tmp_path):
    """So deep that no search reaches another test's packages."""
    return tmp_path / "a/b/c/d"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    with serving("--data-dir", data) as server:
        server.data = data
        yield server


@pytest.fixture
def robot(root):
    """In a workspace whose folders are not named after their packages. It weighs `kg` + 1."""
    head = """<xacro:arg name="kg" default="4"/><xacro:arg name="tag" default="None"/>
    <xacro:include filename="$(find parts)/urdf/constants.xacro"/>
    <xacro:property name="tag" value="$(arg tag)"/>"""
    mass = "${$(arg kg) + (extra if tag == 'None' else 100)}"
    constants = f'{OPEN}<!-- é --><xacro:property name="extra" value="1"/></robot>'
    files = {
        "src/bot [main]/package.xml": manifest("bot"),
        "src/bot [main]/urdf/bot.urdf.xacro": xacro(head, mass, "file://$(find parts)/body.obj"),
        "src/repo/group/parts-1.0/package.xml": manifest("parts"),
        "src/repo/group/parts-1.0/urdf/constants.xacro": constants.encode("utf-16"),
        "src/repo/group/parts-1.0/body.obj": SOLID,
    }
    return write(root, files) / "src/bot [main]/urdf/bot.urdf.xacro"


def test_the_program_and_every_kind_of_client_load_the_same_rover(robot, root, server, lab):
    keys = {"urdf": str(robot), "xacro_args": {"kg": 7, "tag": None}}
    message = v1.Scenario(rovers=[keys | {"xacro_args": {"kg": "7"}}])
    loaded = [c.create(s) for c in (server, lab) for s in ({"rovers": [keys]}, message)]
    with lab.upload([robot]) as one, lab.upload(root) as whole:
        for files, name in [(one, robot.name), (whole, robot.relative_to(root).as_posix())]:
            loaded.append(lab.create({"rovers": [keys | {"urdf": name}]}, upload=files))
    rover = loaded[0].scenario.rovers[0]
    assert (rover.chassis.mass, len(rover.chassis.colliders)) == (8, 1)
    assert not rover.xacro_args
    assert all(each.scenario.rovers[0] == rover for each in loaded)
    with lab.open_body({"rovers": [keys]}) as body:
        assert len(body.wheels) == 4

    snapshot = shutil.move(run(robot, xacro_args={"kg": 7})[1], root)
    shutil.rmtree(root / "src")
    assert lab.resume(snapshot).scenario.rovers[0] == rover


def test_rovers_may_share_keys_and_an_error_keeps_its_line(robot, server, lab):
    scenario = robot.with_name("run.yaml")
    scenario.write_text("""\
rovers:
  - &first
    urdf: bot.urdf.xacro
    xacro_args:
      kg: &kg 2  # A comment.
    name: one, two
    commands:
  - {<<: *first, name: b, xacro_args: {kg: 3}, start: {y: *kg}}
  - {<<: *first, name: c, start: {y: 4}}
""")
    simulation = lab.create(scenario)
    assert masses(simulation) == [3, 4, 3]
    assert simulation.scenario.rovers[1].start.y == 2
    text = scenario.read_text()
    for line in ("rate: -1", "terrain: {heightfield: {heights: [0,5, 1, 2]}}"):
        scenario.write_text(text + line)
        with refused(Code.INVALID_ARGUMENT, r"run\.yaml:10: (rate|.*comma)"):
            server.create(scenario)


def test_an_edited_include_is_read_again(robot, root, server):
    assert masses(server.create({"rovers": [{"urdf": robot}]})) == [5]
    constants = root / "src/repo/group/parts-1.0/urdf/constants.xacro"
    constants.write_text(f'{OPEN}<xacro:property name="extra" value="2"/></robot>')
    assert masses(server.create({"rovers": [{"urdf": robot}]})) == [6]


def test_a_server_never_runs_xacro(server, lab, tmp_path):
    """The file's side effect is to open a pipe, which a writer can detect without blocking."""
    os.mkfifo(pipe := tmp_path / "pipe")
    text = xacro(f"""<xacro:property name="x" value="${{xacro.load_yaml('{pipe}')}}"/>""", "${x}")
    file = write(lab.data, {"robot.urdf": text}) / "robot.urdf"
    scenario = json.dumps({"rovers": [{"urdf": "robot.urdf"}]})
    file.with_name("run.yaml").write_text(scenario)

    def is_being_read():
        try:
            writer = os.open(pipe, os.O_WRONLY | os.O_NONBLOCK)
        except OSError:
            return False
        os.write(writer, b"3")
        os.close(writer)
        return True

    with lab.upload({"robot.urdf": text, "run.yaml": scenario.encode()}) as files:
        for client, source in [
            (lab, {"text": scenario}),
            (lab, {"upload": files.id, "path": "run.yaml"}),
            (lab, {"upload": files.id, "text": scenario}),
            (server, {"scenario": {"rovers": [{"urdf": str(file)}]}}),
        ]:
            with refused(Code.INVALID_ARGUMENT, "python -m rodasolo xacro"):
                client._create(v1.CreateSimulationRequest(scenario=source))
    for flag in ("--scenario", "--soil"):
        done = cli("serve", "--listen", "127.0.0.1:0", flag, file.with_name("run.yaml"))
        assert (done.returncode, "python -m rodasolo xacro" in done.stderr) == (1, True)
    assert not is_being_read()

    command = [rodasolo.find_binary(), "run", file.with_name("run.yaml"), "--duration", "0.05"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as own:
        eventually(is_being_read)
    assert own.returncode == 0


def test_only_xacro_needs_python_and_it_imports_nothing_from_the_working_folder(root, monkeypatch):
    planted = b"raise SystemExit('planted')"
    files = {"plain.urdf": xacro("<!-- <xacro:a/> -->", mesh="$(find bot)/m.obj"), "m.obj": SOLID}
    files |= {"sum.urdf": xacro(mass="${2 + 3}"), "xacro.py": planted, "difflib.py": planted}
    monkeypatch.chdir(write(root, files))
    monkeypatch.setenv("PYTHONPATH", ".")
    assert run(root / "sum.urdf")[1]
    monkeypatch.setenv("PATH", str(root))
    printed, snapshot = run(root / "plain.urdf")
    assert snapshot
    assert "m.obj" not in printed
    assert "install python3" in run(root / "sum.urdf")[0]


@pytest.mark.parametrize(
    ("variable", "value", "package"),
    [
        ("AMENT_PREFIX_PATH", "opt", "opt/share/far"),
        ("COLCON_PREFIX_PATH", "install", "install/far/share/far"),
        ("ROS_PACKAGE_PATH", "ws", "ws/repo/renamed"),
        ("package_paths", "ws", "ws/repo/renamed"),
        ("package_paths", "ws/renamed/", "ws/renamed"),
        ("", "", "a/b/c/d/repo/renamed"),
    ],
)
def test_the_server_and_the_client_find_the_same_package(
    tmp_path, root, lab, monkeypatch, variable, value, package
):
    write(tmp_path / package, {"package.xml": manifest("far"), "m.obj": SOLID})
    files = {"bot/package.xml": manifest("bot"), "bot/r.urdf": urdf(5, "package://far/m.obj")}
    # Neither a build's output nor the robot's own file of that name may be taken for it.
    files |= {"build/COLCON_IGNORE": b"", "build/far/package.xml": manifest("far")}
    write(root, files | {"build/far/m.obj": b"damaged", "bot/m.obj": b"damaged"})
    keys = {variable: [f"{tmp_path}/{value}"]} if variable.islower() else {}
    if variable.isupper():
        monkeypatch.setenv(variable, f"{tmp_path}/absent:{tmp_path}/{value}")
    sent = lab.create({"rovers": [{"urdf": root / "bot/r.urdf", **keys}]}).scenario.rovers[0]
    assert len(sent.chassis.colliders) == 1
    assert lab.resume(run(root / "bot/r.urdf", **keys)[1]).scenario.rovers[0] == sent


def test_a_shared_folder_is_not_searched_as_a_workspace(root, server, lab):
    files = {"other/far/package.xml": manifest("far"), "other/far/m.obj": SOLID}
    file = write(root, files | {"own/r.urdf": urdf(5, "package://far/m.obj")}) / "own/r.urdf"
    for client in (server, lab):
        assert client.create({"rovers": [{"urdf": file}]}).scenario.rovers[0].chassis.colliders
    for folder in (root, root.parent):
        folder.chmod(0o1777)
    for client in (server, lab):
        assert not client.create({"rovers": [{"urdf": file}]}).scenario.rovers[0].chassis.colliders


def test_a_servers_search_stays_in_its_data_folder(lab, root):
    write(root, {"far/package.xml": manifest("far"), "far/m.obj": SOLID})
    write(lab.data, {"in/r.urdf": urdf(5, "package://far/m.obj")})
    (lab.data / "in/door").symlink_to(root)

    def create(**keys):
        scenario = {"rovers": [{"urdf": "in/r.urdf", **keys}]}
        return lab._create(v1.CreateSimulationRequest(scenario={"scenario": scenario}))

    assert not create().scenario.rovers[0].chassis.colliders
    for folder in (str(root), str(root / "absent"), "in/door"):
        with refused(Code.PERMISSION_DENIED, "package_paths"):
            create(package_paths=[folder])
    shutil.copytree(root / "far", lab.data / "in/copy")
    assert create().scenario.rovers[0].chassis.colliders


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder to another user")
def test_another_users_package_runs_only_if_it_is_named(robot, root, server):
    os.chown(root / "src/repo", 12345, 12345)
    with pytest.raises(rodasolo.NotFoundError, match="parts"):
        server.create({"rovers": [{"urdf": robot}]})
    keys = {"urdf": robot, "package_paths": [root / "src/repo"]}
    assert masses(server.create({"rovers": [keys]})) == [5]


def test_one_message_names_the_missing_packages_that_matter_and_its_keys_work(
    tmp_path, root, server
):
    head = """<xacro:include filename="$(find bot)/spare.xacro"/>
    <xacro:include filename="$(find lidars)/mast.xacro"/><xacro:mast/>
    <xacro:include filename="$(find cameras)/eye.xacro" ns="camera"/><xacro:camera.eye/>
    <gazebo><parameters>$(find controllers)/a.yaml</parameters></gazebo>"""
    tail = fixed("base", "mast") + '<link name="flag"/>' + fixed("mast", "flag")
    spare = f'{OPEN}<xacro:include filename="$(find arms)/arm.xacro"/></robot>'
    files = {"package.xml": manifest("bot"), "r.xacro": xacro(head, tail=tail)}
    file = write(root, files | {"spare.xacro": spare.encode()}) / "r.xacro"
    with pytest.raises(rodasolo.NotFoundError) as error:
        server.create({"rovers": [{"urdf": file}]})
    for message in (str(error.value), run(file)[0]):
        assert "skip_packages: [cameras, lidars]" in message
        assert "package_paths" in message
        assert "controllers" not in message

    skipped = server.create({"rovers": [{"urdf": file, "skip_packages": ["cameras", "lidars"]}]})
    assert masses(skipped) == [5]
    assert all(name in str(skipped.warnings) for name in ("cameras", "lidars", "flag", "arms"))
    write(tmp_path, {"lidars/mast.xacro": f"{OPEN}{MAST}</robot>".encode()})
    keys = {"skip_packages": ["cameras"], "package_paths": [str(tmp_path)]}
    printed, snapshot = run(file, **keys)
    assert "cameras" in printed
    assert masses(server.resume(snapshot)) == [7]


@pytest.mark.parametrize(
    ("head", "arguments", "expected"),
    [
        ('<xacro:arg name="kg"/><xacro:arg name="b"/><a b="$(arg kg)"/>', {}, "{kg: VALUE, b: "),
        ('<xacro:arg name="mecanum" default="0"/>', {"mecanun": True}, "did you mean mecanum"),
        ('<xacro:include filename="bad.xacro"/>', {}, r"in \S+/bad.xacro: .*XML.*line 2"),
        ('<xacro:include filename="zero.xacro"/><xacro:m/>', {}, r"zero.xacro: .*by zero"),
        ('<xacro:include filename="absent.xacro"/>', {}, "absent.xacro"),
        ('<xacro:macro name="m"><xacro:m/></xacro:macro><xacro:m/>', {}, "without end"),
    ],
)
def test_an_error_names_the_field_the_file_and_the_cause(root, server, head, arguments, expected):
    zero = f'{OPEN}<xacro:macro name="m"><a b="${{1/0}}"/></xacro:macro></robot>'
    write(root, {"r.xacro": xacro(head), "bad.xacro": b"<robot>\n<</robot>"})
    write(root, {"zero.xacro": zero.encode()})
    with pytest.raises(ValueError, match=rf"^rovers\[0\].urdf: {root}/r.xacro: .*{expected}"):
        server.create({"rovers": [{"urdf": root / "r.xacro", "xacro_args": arguments}]})


def test_an_endless_expansion_is_stopped(root, server, monkeypatch):
    write(root, {"r.xacro": xacro(mass="${python.sum(python.range(10**15))}")})
    monkeypatch.setattr(expander, "MAX_SECONDS", 0.2)
    with pytest.raises(rodasolo.InvalidInputError, match="stopped"):
        server.create({"rovers": [{"urdf": root / "r.xacro"}]})


def test_keys_that_would_do_nothing_are_refused(root, server):
    file = write(root, {"r.urdf": urdf(5)}) / "r.urdf"
    for key, keys in [
        ("xacro_args", {"urdf": file, "xacro_args": {"a": 1}}),
        ("package_paths", {"urdf": file, "package_paths": [root / "absent"]}),
        ("skip_packages", {"preset": "cart", "skip_packages": ["a"]}),
    ]:
        with pytest.raises(rodasolo.RodasoloError, match=key):
            server.create({"rovers": [keys]})


def test_only_the_meshes_that_the_importer_may_read_are_uploaded(root, lab):
    def link(visual, collision=""):
        solid = collision and f"<collision><geometry>{collision}</geometry></collision>"
        mesh = f'<visual><geometry><mesh filename="{visual}"/></geometry></visual>'
        return f'<link name="{visual}">{mesh}{solid}</link>'

    links = [link("bare.dae"), link("ball.PLY", '<sphere radius="1"/>')]
    links += [link("skin.stl", '<mesh filename="hull.gltf"/>'), link("case.stl", '<box size="1"/>')]
    links += map(link, ["notes.txt", "../up.stl", "package://private/a.stl", "link.stl"])
    files = dict.fromkeys(["bare.dae", "ball.PLY", "skin.stl", "case.stl", "notes.txt"], b"")
    files |= {"hull.gltf": gltf("hull.bin"), "hull.bin": TRIANGLE}
    write(root / "bot", files | {"r.urdf": f"<robot>{''.join(links)}</robot>".encode()})
    write(root, {"up.stl": b"", "private/a.stl": b"", "key": b""})
    (root / "bot/link.stl").symlink_to(root / "key")
    with lab.upload(root / "bot/r.urdf") as sent:
        assert sent.names == ["r.urdf", "ball.PLY", "bare.dae", "hull.bin", "hull.gltf"]


def test_a_buffer_that_is_a_link_is_sent_only_if_it_stays_beside_its_mesh(root, lab):
    write(root, {"src/a.gltf": gltf("a.bin"), "src/a.bin": TRIANGLE, "key": b"secret"})
    write(root, {"bot/b.gltf": gltf("b.bin")})
    for name, target in {"a.gltf": "src/a.gltf", "a.bin": "src/a.bin", "b.bin": "key"}.items():
        (root / "bot" / name).symlink_to(root / target)
    with lab.upload([root / "bot/a.gltf", root / "bot/b.gltf"]) as sent:
        assert sorted(sent.names) == ["a.bin", "a.gltf", "b.gltf"]


def test_the_written_urdf_loads_on_a_server_with_its_meshes(robot, root, lab):
    arguments = ["xacro", str(robot), "kg:=9", "--out", str(lab.data / "written")]
    assert (main(arguments), main(arguments)) == (0, 1)  # It does not overwrite.
    shutil.rmtree(root)
    rover = lab.create("rovers: [{urdf: written/bot.urdf}]").scenario.rovers[0]
    assert (rover.chassis.mass, len(rover.chassis.colliders)) == (10, 1)


def test_a_study_varies_an_argument_and_counts_includes_among_its_inputs(robot, root, server):
    study = root / "study.yaml"
    study.write_text(f"""
scenario:
  duration: 0.5
  soil: {{bekker: {{}}}}
  rovers:
    - urdf: "{robot}"
      package_paths: [src/repo]
grid:
  rovers[0].xacro_args.kg: [4, 10]
""")
    options = {"workers": 1, "plots": False}
    table = run_study(study, root / "out", **options)
    assert list(table.columns["status"]) == ["ok", "ok"], table.columns["error"]
    with server.create(load_study(study).scenario(1)) as heavy:
        assert masses(heavy) == [11]
        height = heavy.step(30).rovers[0].chassis.position.z
    assert table.columns["z"][0] > table.columns["z"][1] == pytest.approx(height, abs=1e-9)
    constants = root / "src/repo/group/parts-1.0/urdf/constants.xacro"
    constants.write_text(f'{OPEN}<xacro:property name="extra" value="2"/></robot>')
    with pytest.raises(rodasolo.RodasoloError, match="files"):
        run_study(study, root / "out", **options)
