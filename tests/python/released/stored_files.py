"""Writes the files of a folder of tests/saved, from its YAML files: `./dev pin FOLDER`.

NAME.yaml, a scenario, gives NAME.snap, taken at its duration, and NAME.json, what was seen then and
a second later. bekker.yaml also gives run.rec with run.csv, and state/. wheel*.yaml, a rig, gives
its CSV. solver.yaml is the soil of the solver that dials in.
"""

import contextlib
import json
import math
import shutil
import sys
import tempfile
from pathlib import Path

import grpc
from google.protobuf.json_format import MessageToDict
from released import wire_server
from support import ROOT, cli

import rodasolo
from rodasolo import v1

SAVED = ROOT / "tests/saved"


def rigs_of(folder):
    return sorted(folder.glob("wheel*.yaml"))


def scenarios_of(folder):
    return sorted(set(folder.glob("*.yaml")) - {folder / "solver.yaml", *rigs_of(folder)})


@contextlib.contextmanager
def with_solver(folder):
    """A server to which the folder's solver has dialled in."""
    with wire_server() as server:
        dial = ["--connect", server.address, "--name", "sand"]
        command = [rodasolo.find_binary(), "soil", folder / "solver.yaml", *dial]
        with rodasolo.Process(command, timeout=100):
            yield server


def create(server, file):
    source = {"text": file.read_text(), "path": str(file)}
    return server.simulations.CreateSimulation(v1.CreateSimulationRequest(scenario=source))


def step(server, info, seconds):
    request = v1.StepRequest(simulation=info.simulation, steps=round(seconds * info.rate))
    return server.simulations.Step(request).state


def take_snapshot(server, info):
    request = v1.TakeSnapshotRequest(simulation=info.simulation, name="stored")
    return server.simulations.TakeSnapshot(request).info.snapshot


def snapshot_bytes(server, info):
    request = v1.DownloadSnapshotRequest(snapshot=take_snapshot(server, info))
    return b"".join(part.data for part in server.simulations.DownloadSnapshot(request))


def as_dict(message):
    return MessageToDict(message, preserving_proto_field_name=True)


def ruts(server, info):
    """The m³ dug and heaped, and the deepest m: the same however patches cut the surface."""
    try:
        parts = list(
            server.contacts.GetDeformation(v1.GetDeformationRequest(simulation=info.simulation))
        )
    except grpc.RpcError as error:
        if error.code() != grpc.StatusCode.UNIMPLEMENTED:
            raise
        parts = []
    patches = [patch for part in parts for patch in part.patches]
    cells = [(z, each.grid.cell.x * each.grid.cell.y) for each in patches for z in each.offsets]
    return {
        "dug": math.fsum(-z * area for z, area in cells if z < 0),
        "heaped": math.fsum(z * area for z, area in cells if z > 0),
        "deepest": max((-z for z, _ in cells), default=0),
    }


def rover_summaries(state):
    """What any correct solver must agree on, for each rover."""
    return [
        {
            "position": list(rodasolo.Vec3.of(rover.chassis.position)),
            "distance": rover.distance,
            "sinkage": sum(wheel.sinkage for wheel in rover.wheels) / len(rover.wheels),
        }
        for rover in state.rovers
    ]


def write_snapshot(server, file):
    created = create(server, file)
    state = step(server, created.info, created.scenario.duration)
    file.with_suffix(".snap").write_bytes(snapshot_bytes(server, created.info))
    seen = {"state": as_dict(state), "ruts": ruts(server, created.info)}
    seen["a_second_later"] = rover_summaries(step(server, created.info, 1))
    lines = [f'"{key}": {json.dumps(value, separators=(",", ":"))}' for key, value in seen.items()]
    file.with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def write_recording(server, folder):
    """It has every kind of entry."""
    calls, info = server.simulations, create(server, folder / "bekker.yaml").info
    named = {"simulation": info.simulation}
    step(server, info, 0.5)
    snapshot = take_snapshot(server, info)
    parts = calls.Record(v1.RecordRequest(**named))
    first = next(parts)
    for call, request in [
        (
            calls.SendCommands,
            v1.SendCommandsRequest(**named, commands=[{"command": {"speed": 0.2}}]),
        ),
        (
            calls.SetState,
            v1.SetStateRequest(**named, rovers=[{"chassis": {"linear_velocity": {"y": 0.1}}}]),
        ),
        (calls.SetSoil, v1.SetSoilRequest(**named, soil={"rigid": {}})),
        (calls.RestoreSnapshot, v1.RestoreSnapshotRequest(**named, snapshot=snapshot)),
        (calls.Reset, v1.ResetRequest(**named)),
    ]:
        call(request)
        step(server, info, 3 / info.rate)
    calls.StopRecording(v1.StopRecordingRequest(**named, recording=first.recording))
    (folder / "run.rec").write_bytes(first.data + b"".join(part.data for part in parts))
    succeed("replay", folder / "run.rec", "--strict", "--csv", folder / "run.csv")


def write_state_folder(folder):
    """It holds bekker.yaml at its duration, as bekker.snap does."""
    with wire_server("--state-dir", folder / "state") as server:
        file = folder / "bekker.yaml"
        request = v1.CreateSimulationRequest(
            scenario={"text": file.read_text(), "path": str(file)},
            name="yard",
            pacing={"speed": 2, "paused": True, "command_timeout": 3},
        )
        created = server.simulations.CreateSimulation(request)
        step(server, created.info, created.scenario.duration)
        assert server.process.close() == 0, server.process.log


def succeed(*arguments):
    result = cli(*map(str, arguments))
    assert result.returncode == 0, result.stderr
    return result


def write_all(folder):
    with with_solver(folder) as server:
        for file in scenarios_of(folder):
            write_snapshot(server, file)
        write_recording(server, folder)
    write_state_folder(folder)
    for file in rigs_of(folder):
        succeed("rig", file, "--csv", file.with_suffix(".csv"))


if __name__ == "__main__":
    target = SAVED / sys.argv[1]
    if not scenarios_of(target):
        sys.exit(f"{target} has no scenarios; copy the last release's YAML and input files there")
    if any(target.glob("*.snap")):
        sys.exit(
            f"{target} is already written, and a release's files never change; use a new folder"
        )
    # A snapshot keeps the paths of its scenario's files, which should not be those of a checkout.
    with tempfile.TemporaryDirectory(prefix="rodasolo-") as scratch:
        shutil.copytree(target, scratch, dirs_exist_ok=True)
        write_all(Path(scratch))
        shutil.copytree(scratch, target, dirs_exist_ok=True)
