"""Runs clang-tidy on the C++, a few folders at a time.

Nearly all of clang-tidy's time is spent on Eigen's, protobuf's and GoogleTest's headers. Reading
them once for many files, and not once a file, is what lets CI check every file.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# 22 does not match inside system headers, which makes it several times as fast.
CLANG_TIDY = shutil.which("clang-tidy-22") or "clang-tidy-19"
GCC_ONLY = ("-mstringop-strategy", "--param")

# Files that are checked as one unit, slowest first. A file joins the first group that holds it.
# Each group has at most one `main`.
GROUPS = {
    "no readers": ["server/io/terrain_files/unavailable"],  # It redefines the real ones.
    "net": ["server/net", "server/service", "server/tools/cli", "client/cpp"],
    "sim": ["server/sim", "server/io", "server/tools/rig", "examples/cpp/client.cc"],
    "net tests": ["tests/net", "tests/service", "tests/io/snapshot", "tests/io/terrain_files"],
    "sim tests": ["tests/sim", "tests/tools/rig", "tests/soil/sph", "tests/bench", "tests/support"],
    "gpu": ["server/tools/gpu", "tests/tools/gpu"],
    # Highway includes it again for each SIMD target, and its macros must reach no other file.
    "simd": ["server/soil/sph/cpu/kernels.cc"],
    "core": ["server", "examples/cpp/soil.cc"],
    "core tests": ["tests"],
}


@dataclass
class Unit:
    """Files that are read as one, and the flags that any of them needs."""

    name: str
    files: set[Path] = field(default_factory=set)
    flags: dict[str, None] = field(default_factory=dict)


def sources_of(file: Path) -> list[Path]:
    """The file itself, or those that CMake has merged into a unity file."""
    if file.parent.name != "Unity":
        return [file]
    return [Path(name).resolve() for name in re.findall(r'#include "(.*)"', file.read_text())]


def group_of(file: Path) -> str:
    """The name of the unit that a file belongs to."""
    for name, members in GROUPS.items():
        if any(file.is_relative_to(ROOT / member) for member in members):
            return name
    return str(file.parent.relative_to(ROOT))


def find_units(build: Path, folders: list[Path]) -> list[Unit]:
    """The units of our own files under the folders."""
    units = {name: Unit(name) for name in GROUPS}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        for file in sources_of(Path(entry["file"]).resolve()):
            if file.is_relative_to(build) or not any(map(file.is_relative_to, folders)):
                continue
            if file.is_relative_to(ROOT / "tests/released"):  # These files are frozen.
                continue
            name = group_of(file)
            unit = units.setdefault(name, Unit(name))
            unit.files.add(file)
            flags = words[1 : words.index("-o")]
            unit.flags.update({flag: None for flag in flags if not flag.startswith(GCC_ONLY)})
    return [unit for unit in units.values() if unit.files]


def check(unit: Unit, build: Path) -> bool:
    """Prints what clang-tidy finds in a unit, and returns whether it is clean."""
    source = build / "tidy" / (re.sub(r"\W", "_", unit.name) + ".cc")
    source.parent.mkdir(exist_ok=True)
    source.write_text("".join(f'#include "{file}"  // NOLINT\n' for file in sorted(unit.files)))
    root = re.sub(r"([][.^$*+?(){}|\\])", r"\\\1", str(ROOT))
    start = time.monotonic()
    result = subprocess.run(
        [
            *(CLANG_TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}"),
            f"--header-filter=^{root}/(client|examples|server|tests)/",
            *(str(source), "--", *unit.flags, "-Wno-unknown-warning-option"),
        ],
        cwd=build,
        capture_output=True,
        text=True,
        check=False,
    )
    report = f"  {unit.name}: {len(unit.files)} files, {time.monotonic() - start:.0f} s\n"
    if result.returncode != 0:
        report += (result.stdout or result.stderr).replace(f"{ROOT}/", "")
    if "redefinition of" in result.stdout or "is ambiguous" in result.stdout:
        report += "These files are read as one, so their file-local names must differ.\n"
    print(report, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    """Checks the folders on the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with compile_commands.json")
    parser.add_argument("folders", type=Path, nargs="*", default=[ROOT])
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    units = find_units(build, [folder.resolve() for folder in arguments.folders])
    if not units:
        parser.error("the build has no .cc file there")
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        passed = list(pool.map(lambda unit: check(unit, build), units))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
