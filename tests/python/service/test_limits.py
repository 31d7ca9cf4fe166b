"""Each limit refuses what is just over it, by its flag's name, and takes what is just within."""

import contextlib

import pytest
from deployment import (
    ANY_PORT,
    Code,
    is_ready,
    metrics,
    open_socket,
    over,
    refused,
    run,
    serving,
    stubs,
)
from sample_files import ground, level_grid
from support import SAND, delete_everything, eventually
from websockets.exceptions import ConnectionClosed

import rodasolo
from rodasolo import v1

LIMITS = {
    "message-mb": 2,
    "simulations": 3,
    "snapshots": 2,
    "wheels": 8,
    "terrain-nodes": 100,
    "steps": 50,
    "watchers": 2,
    "upload-mb": 3,
}
MIB = 1 << 20


@pytest.fixture(scope="module")
def shared_small():
    flags = [f"--max-{name}={limit}" for name, limit in LIMITS.items()]
    with serving("--http", ANY_PORT, *flags) as server:
        yield server


@pytest.fixture
def small(shared_small):
    """A refusal must keep nothing, or the next test would find less room."""
    yield shared_small
    delete_everything(shared_small)
    held = [
        f"rodasolo_{name}" for name in ("simulations", "snapshots", "watchers", "uploaded_bytes")
    ]
    eventually(lambda: not any(map(metrics(shared_small).get, held)))


def over_limit(name):
    return refused(Code.RESOURCE_EXHAUSTED, f"--max-{name}")


def padded(size):
    return "rate: 60\n" + ("#" * 1023 + "\n") * (size // 1024)


def set_up(server, name, **setup):
    request = v1.SetUpRequest(setup={"simulation": name, "gravity": 9.81, "dt": 0.01, **setup})
    server._connection.upload(stubs(server)[1].SetUp, iter([request]))


def tear_down(server, name):
    stubs(server)[1].TearDown(v1.TearDownRequest(simulation=name))


def test_the_size_of_a_message(small):
    with over_limit("message-mb"):
        small.create(padded(2 * MIB + 1024))
    assert small.create(padded(2 * MIB - 1024)).step().step == 1


def test_the_size_of_a_message_on_a_websocket(small):
    def create(size):
        with open_socket(small) as websocket:
            request = v1.CreateSimulationRequest(scenario={"text": padded(size)})
            return over(websocket, 1, "CreateSimulation", request).status.code

    with contextlib.suppress(ConnectionClosed):
        assert create(3 * MIB) == Code.RESOURCE_EXHAUSTED.value[0]
    assert not small.simulations()
    assert create(MIB) == 0


def test_simulations_of_every_kind_count_together(small):
    simulation, body = small.create(), small.open_body({"soil": SAND})
    set_up(small, "third")
    snapshot = simulation.snapshot()
    for more in (
        small.create,
        small.open_body,
        lambda: small.resume(snapshot),
        lambda: set_up(small, "x"),
    ):
        with over_limit("simulations"):
            more()
    assert simulation.reset().step == 0
    for free in (simulation.delete, body.close, lambda: tear_down(small, "third")):
        free()
        assert small.create().id != simulation.id


def test_a_full_server_sets_up_a_simulation_again_in_its_own_place(small):
    set_up(small, "third")
    try:
        small.create(), small.create()
        set_up(small, "third")
    finally:
        tear_down(small, "third")


def test_snapshots(small):
    simulation = small.create()
    first, second = simulation.snapshot(), simulation.snapshot()
    for more in (simulation.snapshot, lambda: small.upload_snapshot(first)):
        with over_limit("snapshots"):
            more()
    second.delete()
    assert simulation.snapshot().id != second.id


def test_wheels(small, server):
    def carts(count):
        return {"rovers": [{"start": {"y": 2 * i}} for i in range(count)]}

    def wheels(count):
        return [{"id": i, "radius": 0.1, "width": 0.08} for i in range(count)]

    def query(count):
        return small.query_wheel_contact([v1.WheelState(**wheel) for wheel in wheels(count)])

    many = [{"name": f"w{i}", "position": [i / 4, i % 2, 0], "radius": 0.1} for i in range(9)]
    with server.create(carts(3)).snapshot() as foreign:
        for more in (
            lambda: small.create(carts(3)),
            lambda: small.resume(foreign),
            lambda: small.open_body({"rovers": [{"wheels": many}]}),
            lambda: set_up(small, "nine", wheels=wheels(9)),
            lambda: query(9),
        ):
            with over_limit("wheels"):
                more()
    assert len(small.create(carts(2)).step().rovers) == 2
    query(8)


def test_terrain_from_every_source(small, server):
    def listed(side):
        field = {"heights": [0] * side**2, "columns": side, "cell": [1, 1]}
        return {"terrain": {"heightfield": field}}

    def generated(side):
        return {"terrain": {"generated": {"size": side - 1, "cell": 1}}}

    wide = level_grid(0).replace(b"ncols 3", b"ncols 34") + b"0 " * 93
    mesh = "".join(f"v {i} 5 0\nv {i} 6 0\nv {i} 5 1\nf -1 -2 -3\n" for i in range(101)).encode()
    wide_map = {"file": "wide.asc", "soils": [{"value": 1}]}
    grid = {"columns": 11, "rows": 11, "cell": {"x": 1, "y": 1}}
    with (
        small.upload({"wide.asc": wide, "fence.obj": mesh}) as files,
        server.create(listed(11)).snapshot() as foreign,
    ):
        for more in (
            lambda: small.create(listed(11)),
            lambda: small.create(generated(11)),
            lambda: small.create(ground("wide.asc"), upload=files),
            lambda: small.create({"terrain": {"bodies": [{"mesh": "fence.obj"}]}}, upload=files),
            lambda: small.create({"soil": {"bekker": {"map": wide_map}}}, upload=files),
            lambda: small.open_body(listed(11), probe_terrain=True),
            lambda: small.resume(foreign),
            lambda: set_up(small, "wide", surface={"grid": grid}),
        ):
            with over_limit("terrain-nodes"):
                more()
        assert small.create(ground("wide.asc", window=[0, 0, 33, 3]), upload=files).step().step == 1
    for scenario in (listed(10), generated(10)):
        assert small.create(scenario).terrain().heights.size == 100


def test_a_vast_terrain_is_refused_by_default_before_it_is_made(server):
    with over_limit("terrain-nodes"):
        server.create({"terrain": {"generated": {"size": 1000, "cell": 0.1}}})


def test_steps_in_a_call(small):
    simulation = small.create()
    with over_limit("steps"):
        simulation.step(51)
    with over_limit("steps"):
        rodasolo.Batch([simulation]).step(51)
    assert [simulation.step(50).step for _ in range(2)] == [50, 100]


def test_watchers_and_recordings_count_together(small, tmp_path):
    simulation = small.create()
    watcher = simulation.watch()
    next(watcher)
    with simulation.record(tmp_path / "first"):
        for more in (
            lambda: next(simulation.watch()),
            lambda: simulation.record(tmp_path / "more"),
        ):
            with over_limit("watchers"):
                more()
        watcher.close()
        eventually(lambda: metrics(small)["rodasolo_watchers"] == 1)
        assert next(simulation.watch()).step == 0


def test_uploads_count_together(small):
    with over_limit("upload-mb"):
        small.upload({"large": bytes(8 * MIB)})
    with small.upload({"first": bytes(2 * MIB)}), over_limit("upload-mb"):
        small.upload({"second": bytes(2 * MIB)})
    small.upload({"second": bytes(2 * MIB)}).delete()
    with over_limit("upload-mb"):
        small.upload({f"empty{i}": b"" for i in range(1000)})


def test_memory(server):
    with rodasolo.launch("--max-memory-mb", "1") as full, server.create().snapshot() as snapshot:
        for more in (full.create, full.open_body, lambda: full.upload_snapshot(snapshot)):
            with over_limit("memory-mb"):
                more()
        assert full.simulations() == []
    # 64 million heights are 488 MiB.
    with serving("--max-memory-mb", "480") as large_memory, over_limit("memory-mb"):
        large_memory.create({"terrain": {"generated": {"size": 800, "cell": 0.1}}})


def test_open_calls():
    with serving("--max-calls", "4", "--http", ANY_PORT) as server:
        simulation = server.create()
        watchers = [simulation.watch() for _ in range(4)]
        for watcher in watchers:
            next(watcher)
        with over_limit("calls"):
            simulation.state()
        assert is_ready(server.address)
        for watcher in watchers:
            watcher.close()
        eventually(lambda: metrics(server)["rodasolo_open_calls"] == 0)


@pytest.mark.parametrize("flag", ["--max-steps=-1", "--max-message-mb=0", "--idle-timeout=-1"])
def test_an_invalid_limit_is_named_at_the_start(flag):
    result = run("serve", "--listen", ANY_PORT, flag)
    assert result.returncode > 0
    assert flag.partition("=")[0] in result.stderr
