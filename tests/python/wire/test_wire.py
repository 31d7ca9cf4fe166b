"""The .proto files are enough to use the server."""

import csv
import json
import os
import subprocess
import sys

import pytest
from pytest import approx
from support import ROOT, generate_bindings, shared_file

import rodasolo


@pytest.mark.parametrize("command", [["serve", "--soil"], ["soil"]])
def test_a_generated_client_gets_the_wong_reece_table(tmp_path, command):
    table = shared_file("wheel-tests/wong_reece_dry_sand.csv")
    generate_bindings(tmp_path)

    soil = tmp_path / "sand.yaml"
    soil.write_text("soil: {bekker: {preset: dry_sand, textbook: true}}")
    line = [rodasolo.find_binary(), *command, soil, "--listen", "127.0.0.1:0"]
    with rodasolo.Process(line) as answerer:
        output = subprocess.check_output(
            [sys.executable, ROOT / "tests/python/wire/wire_client.py", answerer.address, table],
            env={**os.environ, "PYTHONPATH": str(tmp_path)},
        )
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert len(rows) > 40
    for row, line in zip(rows, output.splitlines(), strict=True):
        *force, torque, sinkage = json.loads(line)
        load = float(row["load_N"])
        assert force == approx([float(row["drawbar_N"]), 0, load], abs=0.005 * load)
        assert -torque == approx(float(row["torque_Nm"]), rel=0.005)
        assert sinkage == approx(float(row["sinkage_m"]))
