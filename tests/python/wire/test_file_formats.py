"""A recording opens with protobuf alone, as docs/repeatability.md and its .proto files say."""

import csv
import re
import runpy
import struct

from support import ROOT, cli

from rodasolo import v1


def state_hash(saved):
    numbers = []
    for rover in saved.rovers:
        chassis = rover.motion.chassis
        vectors = [chassis.orientation, chassis.linear_velocity, chassis.angular_velocity]
        for vector in [chassis.position, *vectors]:
            numbers += [getattr(vector, axis) for axis in "wxyz" if hasattr(vector, axis)]
        for link in rover.motion.links:
            numbers += [link.position, link.velocity]
        for wheel in rover.motion.wheels:
            for name in filter(wheel.HasField, ["spin", "strut", "steer"]):
                numbers += [getattr(wheel, name).position, getattr(wheel, name).velocity]
            numbers += [getattr(wheel.last_step.applied.force, axis) for axis in "xyz"]
    value = 0xCBF29CE484222325
    for byte in struct.pack(f"<{len(numbers)}d", *numbers):
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value


def test_the_manuals_reader_gives_the_runs_states_and_the_hash_is_as_defined(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two.yaml").write_text(
        "{duration: 1, rovers: [{preset: curiosity, commands: [{speed: 0.04, yaw_rate: 0.01}]},"
        " {preset: cart, start: {y: 9}}]}"
    )
    run = cli("run", "two.yaml", "--record", "cart.rec", "--csv", "two.csv", "--save", "two.snap")
    assert run.returncode == 0, run.stderr
    manual = (ROOT / "docs" / "repeatability.md").read_text()
    (tmp_path / "reader.py").write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    frames = runpy.run_path("reader.py")["frames"]
    printed = [tuple(map(float, line.split())) for line in capsys.readouterr().out.splitlines()]
    rows = list(csv.DictReader((tmp_path / "two.csv").read_text().splitlines()))
    first_rover = [(float(row["time"]), float(row["x"])) for row in rows[::2]]
    assert printed == [*first_rover, first_rover[-1]]

    def last_message(name):
        with (tmp_path / name).open("rb") as file:
            file.seek(20)
            return list(frames(file))[-1]

    saved = v1.SnapshotPart.FromString(last_message("two.snap")).state
    end = v1.RecordingEntry.FromString(last_message("cart.rec"))
    assert end.state_hash == state_hash(saved)
