"""The program's names that buf cannot see, one fact a line. `./dev pin` runs this file."""

import json
import re
import sys
import tempfile
from pathlib import Path

import grpc
from deployment import get, http_address
from google.protobuf.json_format import MessageToDict
from released import PINS, leaves, wired
from support import ROOT, cli

from rodasolo import v1

PINNED = PINS / "interface.txt"
ROUTES = ("/", "/healthz", "/readyz", "/metrics", "/schema.binpb", "/ws")


def printed(*arguments):
    result = cli(*map(str, arguments))
    assert result.returncode == 0, result.stderr
    return result.stdout


def section(text, title):
    return text.partition(f"{title}:\n")[2].partition("\n\n")[0]


def commands():
    for command in re.findall(r"^  ([a-z-]+) ", section(printed("--help"), "Subcommands"), re.M):
        yield f"command {command}"
        text = printed(command, "--help")
        for place, _ in enumerate(re.findall(r"^  [A-Z]+", section(text, "Positionals"), re.M)):
            yield f"argument {command} {place + 1}"
        # Two spaces end a flag's own words. CLI11 writes a default as =X, or of late as [X].
        for flag, rest in re.findall(r"^  (--[a-z-]+)((?: \S+)*)", section(text, "Options"), re.M):
            takes_value = rest and not rest.startswith(" (Env:")
            yield f"flag {command} {flag}{' VALUE' if takes_value else ''}"
            default = re.match(r" [^ =]+(?:=(\S+)| \[(\S+)\])", rest)
            if default and not flag.startswith("--max-"):  # A limit may rise.
                yield f"default {command} {flag} {default[1] or default[2]}"
            for variable in re.findall(r"\(Env:(\w+)\)", rest):
                yield f"variable {command} {variable}"


def outputs(folder):
    scenario, rig = folder / "scenario.yaml", folder / "rig.yaml"
    scenario.write_text("{duration: 0, rovers: [{wheels: [{name: W, position: [0, 0, -1]}]}]}")
    rig.write_text("{slips: [0.2], slip_angles_deg: [0]}")
    (folder / "cart.yaml").write_text("{}")
    for command, *arguments in [
        ("run", scenario),
        ("rig", rig),
        ("slope", folder / "cart.yaml", "--slopes", "0"),
    ]:
        header = printed(command, *arguments, "--csv", "-").splitlines()[0]
        for place, column in enumerate(header.split(",")):
            yield f"column {command} {place + 1:02} {column}"
    for key in json.loads(printed("terrain", ROOT / "tests/saved/format1/soils.asc", "--json")):
        yield f"key terrain {key}"


def pages(server):
    address = http_address(server.process)
    for route in ROUTES:
        yield f"route {route} {status_of(address, route)}"
    for name, kind in re.findall(r"^# TYPE (\S+) (\S+)", get(address, "/metrics")[1], re.M):
        yield f"metric {name} {kind}"


def status_of(address, route):
    try:
        return get(address, route)[0]
    except UnicodeDecodeError:  # No error's page is binary.
        return 200


def offered(call, request):
    """The names that a call lists when it refuses one."""
    try:
        call(request)
    except grpc.RpcError as error:
        return re.split(r"[, ]+", error.details().rpartition("one of ")[2].strip())
    raise AssertionError(f"{request} was taken")


def arrays(server):
    created = server.simulations.CreateSimulation(v1.CreateSimulationRequest())
    ids = [created.info.simulation]
    step = server.batches.StepBatch
    for name in offered(step, v1.StepBatchRequest(simulations=ids, commands=[{"name": "?"}])):
        yield f"batch command {name}"
    names = offered(step, v1.StepBatchRequest(simulations=ids, readings=["?"]))
    for array in step(v1.StepBatchRequest(simulations=ids, readings=names)).readings:
        yield f"batch reading {array.name} {list(array.shape)}"


def rover_presets(server):
    for file in (ROOT / "server/io/scenario/presets").glob("*.yaml"):
        source = {"text": f"rovers: [{{preset: {file.stem}}}]"}
        created = server.simulations.CreateSimulation(v1.CreateSimulationRequest(scenario=source))
        rover = MessageToDict(created.scenario.rovers[0], preserving_proto_field_name=True)
        for path, value in leaves(rover).items():
            yield f"preset {file.stem} {path} {f'{value:.12g}' if type(value) is float else value}"


def present_facts(folder):
    with wired("--http", "127.0.0.1:0") as server:
        return {
            *commands(),
            *outputs(folder),
            *pages(server),
            *arrays(server),
            *rover_presets(server),
        }


def pinned_facts():
    return set(PINNED.read_text().splitlines())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        facts = present_facts(Path(scratch))
    if lost := sorted(pinned_facts() - facts):
        sys.exit("\n".join(["A release may only add. These are gone or changed:", *lost]))
    PINNED.write_text("".join(f"{fact}\n" for fact in sorted(facts)))
