"""What an operator sees and sets: metrics, logs, variables and scenarios at boot."""

import contextlib
import json
import os
import re
import subprocess
from datetime import datetime

import grpc
import pytest
from deployment import (
    ANY_PORT,
    REFLECTION,
    TOKEN,
    Code,
    fails_to_bind,
    get,
    metrics,
    refused,
    run,
    serving,
    start,
)
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet
from prometheus_client.parser import text_string_to_metric_families
from sample_files import ground, height, level_grid, write
from support import WAIT_TIMEOUT, eventually, held_port, remote, spring

import rodasolo


def test_metrics_count_what_happened():
    with serving("--http", ANY_PORT, "--max-simulations", "7") as server:
        first, second = server.create(), server.create()
        first.step(10)
        second.step(5)
        first.snapshot()
        second.delete()
        with refused(Code.NOT_FOUND):
            second.step()
        seen = metrics(server)
        assert seen["rodasolo_steps_total"] == 15
        assert seen["rodasolo_simulations"] == seen["rodasolo_snapshots"] == 1
        assert seen["rodasolo_limit simulations"] == 7
        assert seen["rodasolo_calls_total OK Step"] == 2
        assert seen["rodasolo_calls_total NOT_FOUND Step"] == 1
        assert 1 <= seen["rodasolo_threads"] <= len(os.sched_getaffinity(0))
        memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
        assert (
            0 < seen["rodasolo_memory_bytes"] < seen["rodasolo_limit memory_bytes"] <= 0.8 * memory
        )
        buckets = [n for name, n in seen.items() if re.fullmatch(r"\S+_bucket \S+ Step", name)]
        assert buckets == sorted(buckets)
        assert buckets[-1] == seen["rodasolo_call_duration_seconds_count Step"] == 3
        for family in text_string_to_metric_families(get(server.http, "/metrics")[1]):
            assert family.name.startswith("rodasolo_")
            assert family.documentation
            assert family.type != "unknown"


@contextlib.contextmanager
def json_logged(*flags):
    """A server's address, and a list that has its events once it has ended."""
    command = [rodasolo.find_binary(), "serve", "--listen", ANY_PORT, "--log-format", "json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    events = []
    with subprocess.Popen([*command, *flags], **pipes) as process:
        try:
            yield process.stdout.readline().split()[-1], events
        finally:
            process.terminate()
        output, log = process.communicate()
    assert output == ""
    events += map(json.loads, log.splitlines())
    for event in events:
        assert event.keys() >= {"time", "level", "event", "message"}
        assert datetime.fromisoformat(event["time"].replace("Z", "+00:00")).tzinfo


def test_json_logs_are_one_object_a_line_whatever_a_client_says():
    odd = 'a "name" with \\ and ü'
    with (
        json_logged("--token", TOKEN) as (address, events),
        rodasolo.connect(address, token=TOKEN) as client,
        rodasolo.SoilSolver(spring, connect=address, name=odd, token=TOKEN),
    ):
        soil = {"remote": {"name": odd, "connect_timeout": WAIT_TIMEOUT}}
        simulation = client.create(rodasolo.v1.Scenario(soil=soil))
        simulation.delete()
    assert TOKEN not in str(events)
    assert any(odd in event["message"] for event in events)
    its_own = [event["event"] for event in events if event.get("simulation") == simulation.id]
    assert its_own == ["created", "deleted"]


def test_json_logs_hold_grpcs_own_complaints_too(tls):
    with json_logged(*tls.flags) as (address, _), pytest.raises(rodasolo.AccessError):
        rodasolo.connect(address, wait=WAIT_TIMEOUT)


@pytest.mark.parametrize("command", ["serve", "soil"])
def test_every_flag_of_a_daemon_has_its_variable(command):
    options = run(command, "--help").stdout.partition("Options:")[2].partition("\n\n")[0]
    flags = re.findall(r"^  --([a-z-]+)(.*)", options, re.M)
    assert flags
    for flag, rest in flags:
        assert f"RODASOLO_{flag.upper().replace('-', '_')})" in rest, flag


def test_variables_give_text_numbers_lists_and_switches(tmp_path):
    write(tmp_path, {"a.yaml": b"rate: 10", "b.yaml": b"rate: 20"})
    scenarios = f"{tmp_path}/a.yaml,{tmp_path}/b.yaml"
    with (
        start("serve", LISTEN=ANY_PORT, SCENARIO=scenarios, MAX_STEPS=1, TOKEN=TOKEN) as process,
        rodasolo.connect(process.address, token=TOKEN) as client,
    ):
        assert [(info.name, info.rate) for info in client.simulations()] == [("a", 10), ("b", 20)]
        with refused(Code.RESOURCE_EXHAUSTED):
            client.create().step(2)
    with held_port(listening=True) as held:
        public = held.replace("127.0.0.1", "0.0.0.0")
        assert fails_to_bind(run("serve", LISTEN=public, NO_TOKEN=1), public)
        assert "--no-token" in run("serve", LISTEN=public, NO_TOKEN=0).stderr


def test_a_flag_beats_its_variable():
    flags = ["--listen", ANY_PORT, "--max-steps", "2", "--token", TOKEN]
    with (
        held_port(listening=True) as held,
        start("serve", *flags, LISTEN=held, MAX_STEPS=1, TOKEN="beaten") as process,
        rodasolo.connect(process.address, token=TOKEN) as client,
    ):
        assert client.create().step(2).step == 2


def test_the_other_commands_read_only_the_variables_that_all_share(tmp_path):
    write(tmp_path, {"a.yaml": b"{rate: 10, duration: 1}"})
    with held_port(listening=True) as held:
        table = run("run", tmp_path / "a.yaml", "--csv", "-", DURATION=0.3, LISTEN=held).stdout
    assert len(table.splitlines()) == 12  # The header, and steps 0 to 10.
    assert "--threads" in run("run", tmp_path / "a.yaml", THREADS=-1).stderr


def test_a_scenario_at_boot_is_the_operators_and_needs_no_allowance(tmp_path, python_sand):
    scenario = ground("level.asc") | {"soil": remote(python_sand)}
    write(
        tmp_path, {"level.asc": level_grid(2), "yard.yaml": str(scenario).encode(), "data/a": b""}
    )
    rules = ["--data-dir", tmp_path / "data", "--allow-solver", "none"]
    with serving("--scenario", tmp_path / "yard.yaml", *rules) as server:
        (info,) = server.simulations()
        assert (info.name, info.step, info.HasField("pacing")) == ("yard", 0, False)
        simulation = server.attach(info.simulation)
        assert height(simulation) == 2
        assert simulation.step(3).step == 3
        with simulation.snapshot() as snapshot:
            assert simulation.reset().step == 0
            assert simulation.restore(snapshot).step == 3


def test_a_scenario_at_boot_runs_by_the_wall_clock_with_a_speed(tmp_path):
    write(tmp_path, {"yard.yaml": b"rate: 60"})
    with serving("--scenario", tmp_path / "yard.yaml", "--speed", "2") as server:
        eventually(lambda: server.simulations()[0].step > 0)
        assert server.simulations()[0].pacing.speed == 2


def test_a_bad_scenario_stops_the_boot_and_is_named(tmp_path):
    write(tmp_path, {"yard.yaml": b"\nrate: -1"})
    result = run("serve", "--listen", ANY_PORT, "--scenario", tmp_path / "yard.yaml")
    assert (result.returncode, result.stdout) == (1, "")
    assert "yard.yaml:2" in result.stderr


def test_metrics_have_every_digit(guarded):
    for _ in range(5):
        guarded.create().delete()
    text = get(guarded.http, "/metrics", token=TOKEN)[1]
    sums = re.findall(r"^\S+_sum\S+ (\S+)$", text, re.M)
    # The clock counts nanoseconds, so six digits cannot hold a sum of over a millisecond.
    assert any(float(f"{float(each):.6g}") != float(each) for each in sums)


def test_reflection_describes_every_service(server):
    def ask(number, text):
        request = bytes([number << 3 | 2, len(text)]) + text.encode()
        (response,) = channel.stream_stream(REFLECTION)(iter([request]), timeout=WAIT_TIMEOUT)
        return fields(response)

    def fields(message):
        found = {}
        for each in UnknownFieldSet(Empty.FromString(message)):
            found.setdefault(each.field_number, []).append(each.data)
        return found

    # The numbers are those of grpc/reflection/v1/reflection.proto.
    with grpc.insecure_channel(server.address) as channel:
        names = [fields(each)[1][0].decode() for each in fields(ask(7, "")[6][0])[1]]
        assert {"rodasolo.v1.SimulationService", "grpc.health.v1.Health"} <= set(names)
        for name in names:
            pool = DescriptorPool()
            for file in reversed(fields(ask(4, name)[4][0])[1]):
                pool.AddSerializedFile(file)
            service = pool.FindServiceByName(name)
            assert ask(3, service.file.name)[4] == ask(4, service.methods[0].full_name)[4]
        assert fields(ask(4, "no.Such")[7][0])[1] == [Code.NOT_FOUND.value[0]]
