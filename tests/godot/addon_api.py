"""Lists the addon's public names, and finds pinned names that are missing.

Run as a script, it adds new names to the pinned listing, or fails if a pinned name is missing.
"""

import sys

from harness import Project
from support import ROOT

PINNED = ROOT / "tests/released/godot_api.txt"
HEADER = "# Every later version keeps all of this. Written by addon_api.py."


def lost(classes):
    """The pinned lines that the classes of `released.listing` no longer have."""
    present = {f"{name} {line}" for name, each in classes.items() for line in each["lines"]}
    return [line for line in PINNED.read_text().splitlines()[1:] if line not in present]


def listing(classes):
    """A line for each public member, under the class that declares it."""
    lines = [HEADER]
    for name, each in sorted(classes.items()):
        inherited = classes.get(each["base"], {"lines": []})["lines"]
        own = dict.fromkeys(line for line in each["lines"] if line not in inherited)
        # An export's line makes its plain `var` line redundant.
        exported = {
            line.removeprefix("@export ").partition(" = ")[0] for line in own if "@" in line
        }
        lines += [f"{name} {line}" for line in own if line not in exported]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    with Project.from_demo() as project:
        current = project.run("released.listing")
    if PINNED.exists() and (missing := lost(current)):
        sys.exit("\n".join(f"lost: {line}" for line in missing))
    PINNED.write_text(listing(current))
