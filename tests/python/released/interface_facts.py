"""Lists the program's public names that buf cannot see, one a line. `./dev pin` runs this file.

It pins names only. The values of presets and defaults may be corrected in any release.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import grpc
from deployment import get, http_address
from released import PINS, wire_server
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
        for index, _ in enumerate(re.findall(r"^  [A-Z]+", section(text, "Positionals"), re.M)):
            yield f"argument {command} {index + 1}"
        # Two spaces separate a flag and its argument from the description.
        for flag, rest in re.findall(r"^  (--[a-z-]+)((?: \S+)*)", section(text, "Options"), re.M):
            takes_value = rest and not rest.startswith(" (Env:")
            yield f"flag {command} {flag}{' VALUE' if takes_value else ''}"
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
        for index, column in enumerate(header.split(",")):
            yield f"column {command} {index + 1:02} {column}"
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


def accepted_names(call):
    """The names that `call(name)` accepts, among the pinned ones and those that its error lists."""

    def error_for(name):
        try:
            call(name)
        except grpc.RpcError as error:
            return error.details()
        return None

    candidates = set(re.findall(r"\w+(?:\.\w+)?", f"{error_for('?')} {PINNED.read_text()}"))
    return sorted(name for name in candidates if error_for(name) is None)


def resolve(server, scenario):
    """The scenario with its presets and defaults filled in."""
    request = v1.CreateSimulationRequest(scenario={"text": json.dumps(scenario)})
    created = server.simulations.CreateSimulation(request)
    server.simulations.DeleteSimulation(
        v1.DeleteSimulationRequest(simulation=created.info.simulation)
    )
    return created.scenario


def arrays(server):
    ids = [server.simulations.CreateSimulation(v1.CreateSimulationRequest()).info.simulation]

    def step(**fields):
        return server.batches.StepBatch(v1.StepBatchRequest(simulations=ids, **fields))

    def command(name):
        shape = [1, 1, 1] if "." in name else [1, 1]
        return step(commands=[{"name": name, "shape": shape, "doubles": bytes(8)}])

    for name in accepted_names(command):
        yield f"batch command {name}"
    for array in step(readings=accepted_names(lambda name: step(readings=[name]))).readings:
        yield f"batch reading {array.name} {list(array.shape)}"


def rover_presets(server):
    """Scenarios and commands refer to a preset's wheels and links by name, so those are listed."""

    def rover(preset):
        return resolve(server, {"rovers": [{"preset": preset}]}).rovers[0]

    for preset in accepted_names(rover):
        resolved = rover(preset)
        yield f"preset {preset}"
        yield from (f"preset {preset} wheel {wheel.name}" for wheel in resolved.wheels)
        yield from (f"preset {preset} link {link.name}" for link in resolved.links)


def soil_presets(server):
    for preset in accepted_names(
        lambda name: resolve(server, {"soil": {"bekker": {"preset": name}}})
    ):
        yield f"soil {preset}"


def present_facts(folder):
    with wire_server("--http", "127.0.0.1:0") as server:
        return {
            *commands(),
            *outputs(folder),
            *pages(server),
            *arrays(server),
            *rover_presets(server),
            *soil_presets(server),
        }


def pinned_facts():
    return set(PINNED.read_text().splitlines())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        facts = present_facts(Path(scratch))
    if lost := sorted(pinned_facts() - facts):
        sys.exit("\n".join(["A release may only add. These are gone or changed:", *lost]))
    PINNED.write_text("".join(f"{fact}\n" for fact in sorted(facts)))
