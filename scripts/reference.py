"""Generates the reference pages from the .proto files: their comments, types and rules.

usage: reference.py [FOLDER]    (default: docs/reference)

The usual generators show neither the options of rules.proto nor a message as a file's keys.
"""

import sys
from pathlib import Path

from descriptors import ROOT
from reference_pages.keys import KeyPage
from reference_pages.schema import Schema
from reference_pages.text import NOTICE
from reference_pages.wire import WirePage

SCENARIO = """\
# Scenario reference

Every key of a scenario file. [Scenarios](../scenarios.md) introduces the file, and the ways to
write a value. X is forward or east, Y left or north, and Z up. Units are SI, and angles are radians
unless the key ends in `_deg`.

A heading is the path to its keys, and `[]` marks a list. So `rovers[].chassis` has the `mass` of
`rovers: [{chassis: {mass: 40}}]`.

A rover's positions and axes are in its chassis's frame, with every joint at 0 and all suspension
fully extended. Its preset or URDF file overrules the defaults here."""

RIG = """\
# Rig reference

Every key of a rig file, which describes one wheel in a level bin of soil. [The rig](../rig.md) says
how to run one. Values are written [as in a scenario](../scenarios.md#forms)."""

WIRE = """\
# Wire reference

Every call of the gRPC package `rodasolo.v1`, and the messages that they carry. A `Scenario` message
has the same names as a scenario file, so its parts are in the [scenario reference](scenario.md).

The frame is right-handed, with Z up, X forward and Y left. Units are SI, and angles are radians
unless the name ends in `_deg`. The server refuses a number that breaks its field's rule.

[The boundary](../boundary.md) explains the soil's calls, [The server](../server.md) those of a
simulation, and [The viewer](../viewer.md#the-gateways-protocol) how a WebSocket carries them."""


def pages() -> dict[str, str]:
    """The text of each page, by its file's name."""
    schema = Schema()
    scenario = KeyPage(schema, "Scenario", "scenario.md")
    rig = KeyPage(schema, "Rig", "rig.md", other=scenario)
    blocks = {
        scenario.name: [SCENARIO, *scenario.blocks()],
        rig.name: [RIG, *rig.blocks()],
        "wire.md": [WIRE, *WirePage(schema, scenario).blocks()],
    }
    return {name: "\n\n".join([NOTICE, *page]) + "\n" for name, page in blocks.items()}


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "docs/reference"
    folder.mkdir(exist_ok=True)
    for name, text in pages().items():
        (folder / name).write_text(text, encoding="utf-8")
