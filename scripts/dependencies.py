"""Checks that each C++ file includes only what its CMake target may use.

A target may use what it links, and what those export as PUBLIC. The compiler and the linker cannot
enforce this: all our headers are on one path, and the system's on another.

Usage: dependencies.py BUILD, the folder in which cmake/ListTargets.cmake has listed the targets.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
INCLUDE_PATH = ["server", "client/cpp"]

# Libraries by header prefix; the first match wins. They dominate the build time, so a file must
# not include one indirectly, through our own headers, either.
LIBRARIES = {
    r"rodasolo/v1/.*\.grpc\.pb\.h": "rodasolo_stubs",
    "rodasolo/v1/": "rodasolo_messages",
    "rodasolo/soil_state/": "rodasolo_soil_state",
    "google/protobuf/": "protobuf::libprotobuf",
    "grpc/|grpcpp/": "gRPC::grpc++",
    "boost/": "Boost::headers",
    "gdal|cpl_|ogr": "GDAL::GDAL",
    "draco/": "PkgConfig::draco",
    r"meshoptimizer\.h": "meshoptimizer::meshoptimizer",
    "nlohmann/": "nlohmann_json::nlohmann_json",
    r"pugixml\.hpp": "pugixml::pugixml",
    "urdf_|console_bridge/": "PkgConfig::urdfdom",
    "yaml-cpp/": "yaml-cpp::yaml-cpp",
    r"csv\.h": "libcsv::libcsv",
    "libqhull_r/": "PkgConfig::qhull",
    "CLI/": "CLI11::CLI11",
    "spdlog/": "spdlog::spdlog",
    "hwy/": "hwy::hwy",
    "vulkan/": "Vulkan::Headers",
}


@dataclass
class Target:
    """A CMake target."""

    name: str
    sources: list[Path]
    links: list[str]
    exports: list[str]


def names_in(libraries: str) -> list[str]:
    """The targets of a CMake list, except link-only ones."""
    kept = [name for name in libraries.split(";") if not name.startswith("$<LINK_ONLY:")]
    plain = [name.removeprefix("$<BUILD_INTERFACE:").removesuffix(">") for name in kept]
    return [name.replace("rodasolo::", "rodasolo_") for name in plain]


def read_targets(build: Path) -> dict[str, Target]:
    """The product's targets, with the sources that are not generated."""
    targets = {}
    for row in (build / "targets.tsv").read_text().splitlines():
        name, folder, sources, links, exports = row.split("\t")
        files = [(Path(folder) / source).resolve() for source in sources.split(";") if source]
        own = [file for file in files if not file.is_relative_to(build)]
        targets[name] = Target(name, own, names_in(links), names_in(exports))
    return targets


def usable_by(target: Target, targets: dict[str, Target]) -> set[str]:
    """The target, its direct dependencies, and their transitive public ones."""
    usable = [target.name, *target.links]
    for name in usable:  # The list grows as it is traversed.
        if name in targets:
            usable += [other for other in targets[name].exports if other not in usable]
    return set(usable)


def includes_of(file: Path) -> Iterator[tuple[int, str]]:
    """Each header's line and name."""
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        if found := re.match(r'\s*#\s*include [<"](.*?)[>"]', line):
            yield number, found[1]


def find_header(header: str) -> Path | None:
    """The file, if it is in the repository."""
    places = (ROOT / folder / header for folder in INCLUDE_PATH)
    return next((place for place in places if place.is_file()), None)


def included_libraries(header: str, known: dict[str, set[str]]) -> set[str]:
    """Those of LIBRARIES that the header is, or includes at any depth."""
    if header not in known:
        known[header] = set()
        if file := find_header(header):
            for _, inner in includes_of(file):
                known[header] |= included_libraries(inner, known)
        else:
            matches = [name for start, name in LIBRARIES.items() if re.match(start, header)]
            known[header].update(matches[:1])
    return known[header]


def violations(targets: dict[str, Target]) -> Iterator[str]:
    """A line for each include that its target may not use."""
    owners = {file: target for target in targets.values() for file in target.sources}
    # A header that no target lists belongs with the sources beside it, or else those nearest above.
    by_folder = {file.parent: target for file, target in owners.items() if file.suffix == ".cc"}
    for header in (file for folder in INCLUDE_PATH for file in (ROOT / folder).rglob("*.h")):
        above = [by_folder[folder] for folder in header.parents if folder in by_folder]
        if above:
            owners.setdefault(header, above[0])
        else:
            yield f"{header.relative_to(ROOT)}: no target has sources in its folder"
    known: dict[str, set[str]] = {}
    for file, target in sorted(owners.items()):
        usable = usable_by(target, targets)
        for line, name in includes_of(file):
            ours = find_header(name)
            owner = owners.get(ours) if ours else None
            if owner is target:
                continue  # That header is checked itself.
            needed = included_libraries(name, known) | ({owner.name} if owner else set())
            for missing in sorted(needed - usable):
                place = f"{file.relative_to(ROOT)}:{line}"
                yield f"{place}: {name} needs {missing}, which {target.name} does not link"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit("\n".join(violations(read_targets(Path(sys.argv[1]).resolve()))) or None)
