"""Parses a study file and enumerates its cases."""

from __future__ import annotations

import contextlib
import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rodasolo import v1
from rodasolo._errors import RodasoloError
from rodasolo.sweep._axes import MAX_CASES, Axis, Level, grid_axis, random_axis
from rodasolo.sweep._document import Node, read_document, suggest, write_document
from rodasolo.sweep._inputs import ROOT_MARKER, Inputs, digest, locate
from rodasolo.sweep._keys import check_scenario
from rodasolo.sweep._metrics import EVENTS, METRICS, Sampling
from rodasolo.sweep._runner import Job

_KEYS = (
    *("title", "scenario", "grid", "random", "samples", "seed"),
    *("measure", "stop_on", "timeout", "plot"),
)
_RESULT_COLUMNS = ("case", "sample", "rover", "status", "error", *METRICS)


class Design:
    """The contents of a study file. Its length is the number of cases.

    The cases go through the whole grid, last axis fastest, for one sample after another. Every
    point of the grid gets the same draws (common random numbers), which makes comparisons fair.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.inputs = Inputs()
        root = read_document(path)
        for key, node in root.fields("the study").items():
            if key not in _KEYS and key in v1.Scenario.DESCRIPTOR.fields_by_name:
                raise node.error_at(
                    f'"{key}" is a key of a scenario, not of a study; put it under scenario:, '
                    "or name its file there"
                )
        keys = root.fields("the study", _KEYS)

        def get(key: str, default: str = "") -> Node:
            return keys.get(key, Node(default, root.location))

        self.title = get("title").label() or path.stem
        scenario, home = get("scenario"), path
        if isinstance(scenario.value, str) and not scenario.absent:
            scenario = read_document(home := locate(path.parent, scenario))
        self._scenario = check_scenario(scenario, self.inputs.resolver_for(home))

        resolve_file = self.inputs.resolver_for(path)
        grid, random = get("grid").fields("grid"), get("random").fields("random")
        for name, node in [*grid.items(), *random.items()]:
            if name in _RESULT_COLUMNS:
                raise node.error_at(f"{name} is a column of the results; choose another name")
            if name in grid and name in random:
                raise random[name].error_at(f"{name} is in the grid too; keep one")
        self.grid = [grid_axis(name, node, resolve_file) for name, node in grid.items()]
        self.random = [random_axis(name, node, resolve_file) for name, node in random.items()]
        if not self.axes:
            raise root.error_at("the study varies nothing; give it a grid, or random keys")
        if bool(random) != ("samples" in keys):
            node = keys["random" if random else "samples"]
            raise node.error_at("random and samples go together: samples is how often to draw")
        self.samples = get("samples", "1").integer("samples", minimum=1)
        self.seed = get("seed", "0").integer("seed")
        self._points = math.prod(len(axis.levels) for axis in self.grid)
        if (count := self._points * self.samples) > MAX_CASES:
            raise root.error_at(f"the study has {count:,} cases; the maximum is {MAX_CASES:,}")

        measure = get("measure").fields("measure", ("from", "every"))
        self.sampling = Sampling(
            start=measure["from"].number("from", minimum=0) if "from" in measure else 0,
            every=measure["every"].number("every", minimum=0) if "every" in measure else 0.1,
            stop_on=_names(get("stop_on"), "stop_on", list(EVENTS)),
        )
        self.timeout = get("timeout", "3600").number("timeout", minimum=0.001)
        self.plot = _names(get("plot"), "plot", list(METRICS))
        self._random_text = [[name, node.to_python()] for name, node in random.items()]
        _check_no_overlap(self.axes)
        if _may_name_urdf(self._scenario, self.axes):
            # Each value of each axis is expanded once, so that its files are among the inputs.
            for levels, _ in self._trial_levels():
                with contextlib.suppress(RodasoloError):  # Its job reports this.
                    self.inputs.expand(self._with(levels))
        self._files = dict(self.inputs.digests)
        self._expansions = sorted(self.inputs.expansions)

    def __len__(self) -> int:
        return self._points * self.samples

    @property
    def axes(self) -> list[Axis]:
        """The grid axes, then the random axes."""
        return [*self.grid, *self.random]

    def values(self, case: int) -> dict[str, str | int | float]:
        """Returns a case's inputs, by column."""
        labels = zip(self.axes, self._levels(case), strict=True)
        sample = {"sample": case // self._points} if self.random else {}
        return {"case": case, **sample, **{axis.name: level.label for axis, level in labels}}

    def job(self, case: int) -> Job:
        """Returns the job that runs a case."""
        return self._job(case, self._levels(case), load_only=False)

    def scenario(self, case: int) -> str:
        """Returns a case's scenario as it was written, with its xacro unexpanded."""
        return write_document(self._with(self._levels(case)))[0]

    def validation_jobs(self) -> Iterator[tuple[Job, set[str]]]:
        """Yields a load-only job for each axis value, with the source lines of that value."""
        for number, (levels, level) in enumerate(self._trial_levels()):
            locations = {key.location for key, _ in level.settings}
            for _, value in level.settings:
                locations.update(write_document(Node([value], ""))[1])
            yield self._job(number, levels, load_only=True), locations

    def _trial_levels(self) -> Iterator[tuple[list[Level], Level]]:
        """Yields each axis value among typical values of the other axes, and that value."""
        typical = [axis.at(0 if axis.levels else 0.5) for axis in self.axes]
        for index, axis in enumerate(self.axes):
            levels = list(axis.levels) or [typical[index]]
            # A numeric range is valid if both of its ends are.
            if not isinstance(levels[0].label, str):
                levels.sort(key=lambda level: level.label)
                levels[1:-1] = []
            for level in levels:
                yield [*typical[:index], level, *typical[index + 1 :]], level

    def fingerprint(self) -> dict[str, str]:
        """A digest of each part that results depend on. Comments and folders play no part."""
        files = {ROOT_MARKER + str(path): each for path, each in self._files.items()}

        def portable(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: portable(each) for key, each in value.items()}
            if isinstance(value, list | tuple):
                return [portable(each) for each in value]
            return Path(value).name if str(value).startswith(ROOT_MARKER) else value

        def settings(level: Level) -> Any:
            return level.label, [(key.text, node.to_python()) for key, node in level.settings]

        parts = {
            "scenario": self._scenario.to_python(),
            "grid": [(axis.name, [settings(level) for level in axis.levels]) for axis in self.grid],
            "random": self._random_text,
            "seed": self.seed,
            "measure": (float(self.sampling.start), float(self.sampling.every)),
            "stop_on": sorted(self.sampling.stop_on),
            "files": sorted((Path(path).name, each) for path, each in files.items())
            + [("xacro", each) for each in self._expansions],
        }
        return {
            name: digest([json.dumps(portable(part), sort_keys=True).encode()])
            for name, part in parts.items()
        }

    def _levels(self, case: int) -> list[Level]:
        sample, point = divmod(case, self._points)
        levels: list[Level] = []
        for axis in reversed(self.grid):
            point, index = divmod(point, len(axis.levels))
            levels.insert(0, axis.levels[index])
        return levels + [axis.draw(self.seed, sample) for axis in self.random]

    def _with(self, levels: Sequence[Level]) -> Node:
        scenario = self._scenario
        settings = [setting for level in levels for setting in level.settings]
        # Set a parent before its children, so that `soil` and `soil.bekker.cohesion` can both vary.
        for key, value in sorted(settings, key=lambda setting: len(setting[0].steps)):
            scenario = key.set(scenario, value)
        return scenario

    def _job(self, number: int, levels: Sequence[Level], *, load_only: bool) -> Job:
        scenario, error = self._with(levels), ""
        try:
            scenario, descriptions = self.inputs.expand(scenario)
        except RodasoloError as failure:
            descriptions, error = [], str(failure)
        text, locations = write_document(scenario)
        return Job(
            number,
            text,
            locations,
            self.sampling,
            self.timeout,
            load_only,
            _solver(scenario),
            descriptions,
            error,
        )


def _may_name_urdf(scenario: Node, axes: Sequence[Axis]) -> bool:
    settings = (each for axis in axes for level in axis.levels for each in level.settings)
    return "urdf" in scenario.label() or any(
        "urdf" in key.text + value.label() for key, value in settings
    )


def _solver(node: Node) -> str:
    for key in ("soil", "remote", "address"):
        if not isinstance(node.value, dict) or key not in node.value:
            return ""
        node = node.value[key]
    return node.label()


def _names(node: Node, key: str, known: list[str]) -> tuple[str, ...]:
    if node.absent or node.value == []:
        return ()
    items = [node] if isinstance(node.value, str) else node.items(key)
    for item in items:
        if (name := item.text(key)) not in known:
            raise item.error_at(f'{key} has "{name}"; {suggest(name, known)}')
    return tuple(dict.fromkeys(item.text(key) for item in items))


def _check_no_overlap(axes: Sequence[Axis]) -> None:
    """Raises if two axes set the same key, since one of them would have no effect."""
    owners: dict[tuple[Any, ...], Axis] = {}
    for axis in axes:
        for level in axis.levels or [axis.at(0.5)]:
            for key, value in level.settings:
                for steps, owner in owners.items():
                    if owner is not axis and _same_key(steps, key.steps):
                        raise value.error_at(f"{key.text} is set by {owner.name} too; keep one")
                owners[key.steps] = axis


def _same_key(first: tuple[Any, ...], second: tuple[Any, ...]) -> bool:
    pairs = zip(first, second, strict=False)
    return len(first) == len(second) and all(a == b or "*" in (a, b) for a, b in pairs)
