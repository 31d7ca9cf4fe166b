"""What a study varies: the levels of its grid, and its seeded distributions."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from statistics import NormalDist

from rodasolo.sweep._document import Node
from rodasolo.sweep._keys import FileResolver, Key

MAX_CASES = 10_000_000
_DISTRIBUTIONS = ("uniform", "log_uniform", "normal", "integers", "choice", "variants")

Cell = str | int | float | None


@dataclass(frozen=True)
class Level:
    """One value of an axis."""

    label: str | int | float  # Its value in the results table.
    settings: tuple[tuple[Key, Node], ...]


@dataclass(frozen=True)
class Axis:
    """A column of the table that the study sets."""

    name: str
    key: Key | None  # None for variants, which set any keys.
    levels: Sequence[Level] = ()
    quantile: Callable[[float], float] | None = None  # In place of levels.

    def at(self, fraction: float) -> Level:
        """Returns the value at a quantile of the axis's distribution."""
        if self.quantile is None:
            return self.levels[int(fraction * len(self.levels))]
        assert self.key is not None
        number = self.quantile(fraction)
        return Level(number, ((self.key, Node(repr(number), self.key.location)),))

    def draw(self, seed: int, sample: int) -> Level:
        """Samples by hashing, so a value depends on neither the other axes nor a library's RNG."""
        digest = hashlib.sha256(f"{seed}/{self.name}/{sample}".encode()).digest()
        return self.at(((int.from_bytes(digest[:8], "big") >> 12) + 0.5) / 2**52)


def grid_axis(name: str, node: Node, resolve_file: FileResolver) -> Axis:
    """Parses a grid axis: a list, a range, or variants."""
    if not isinstance(node.value, dict):
        key = Key.parse(name, node)
        return _listed(key, node.items(name), resolve_file)
    fields = node.fields(name, ("from", "to", "step", "count", "variants"))
    if set(fields) == {"variants"}:
        return _variants(name, fields["variants"], resolve_file)
    key = _numeric_key(name, node)
    if set(fields) not in ({"from", "to", "step"}, {"from", "to", "count"}):
        raise node.error_at(f"{name} needs a list; or from, to, and step or count; or variants")
    # In decimal, so that 0.1 and 0.2 make 0.3.
    first, last = (Decimal(repr(fields[end].number(end))) for end in ("from", "to"))
    if "count" in fields:
        count = fields["count"].integer("count", minimum=2)
        length, parts = last - first, count - 1
    else:
        length, parts = Decimal(repr(fields["step"].number("step"))), 1
        if not length or (last - first) / length < 0:
            raise node.error_at(f"{name}: a step of {length} does not lead from {first} to {last}")
        count = int((last - first) / length) + 1
    if count > MAX_CASES:
        raise node.error_at(f"{name} has {count:,} values; a study has at most {MAX_CASES:,} cases")
    numbers = (first + length * index / parts for index in range(count))
    texts = (
        str(int(number)) if number == int(number) else str(float(number)) for number in numbers
    )
    return _listed(key, [Node(text, node.location) for text in texts], resolve_file)


def random_axis(name: str, node: Node, resolve_file: FileResolver) -> Axis:
    """Parses a random axis: a distribution."""
    if not isinstance(node.value, dict):
        raise node.error_at(f"{name} needs a distribution, such as {{uniform: [1, 2]}}")
    fields = node.fields(name, (*_DISTRIBUTIONS, "min", "max"))
    kinds = [kind for kind in fields if kind in _DISTRIBUTIONS]
    if len(kinds) != 1 or (len(fields) > 1 and kinds != ["normal"]):
        raise node.error_at(
            f"{name} needs one of {', '.join(_DISTRIBUTIONS)}; only normal takes min and max"
        )
    kind, given = kinds[0], fields[kinds[0]]
    if kind == "variants":
        return _variants(name, given, resolve_file)
    if kind == "choice":
        return _listed(Key.parse(name, node), given.items(kind), resolve_file)
    key = _numeric_key(name, node)
    if key.is_integer and kind != "integers":
        raise node.error_at(f"{name} takes whole numbers; use integers: [min, max]")
    if len(pair := given.items(kind)) != 2:
        form = "mean, deviation" if kind == "normal" else "min, max"
        raise given.error_at(f"{kind} is {given.summary()}; it takes two numbers: [{form}]")
    a, b = (each.integer(kind) if kind == "integers" else each.number(kind) for each in pair)
    if kind == "normal":
        return Axis(name, key, quantile=_normal(a, b, node))
    if a > b or (kind == "log_uniform" and a <= 0):
        raise given.error_at(
            f"{kind} is {given.summary()}; put the minimum first (above 0 for log_uniform)"
        )
    quantiles: dict[str, Callable[[float], float]] = {
        "uniform": lambda fraction: a + fraction * (b - a),
        "log_uniform": lambda fraction: a * (b / a) ** fraction,
        "integers": lambda fraction: min(a + int(fraction * (b - a + 1)), b),
    }
    return Axis(name, key, quantile=quantiles[kind])


def _normal(mean: float, deviation: float, node: Node) -> Callable[[float], float]:
    """Returns the quantile function of a normal distribution, truncated rather than clipped."""
    if deviation <= 0:
        raise node.error_at(f"normal's deviation is {deviation}; it must be above 0")
    fields, normal = node.fields(""), NormalDist(mean, deviation)
    minimum = fields["min"].number("min") if "min" in fields else -math.inf
    maximum = fields["max"].number("max") if "max" in fields else math.inf
    low, high = max(normal.cdf(minimum), 1e-15), min(normal.cdf(maximum), 1 - 1e-15)
    if high - low < 1e-9:
        raise node.error_at("almost none of this normal distribution lies between min and max")
    return lambda fraction: float(
        min(max(normal.inv_cdf(low + fraction * (high - low)), minimum), maximum)
    )


def _numeric_key(name: str, node: Node) -> Key:
    if not (key := Key.parse(name, node)).is_number:
        raise node.error_at(f"{name} is not a number, so its values must be listed")
    return key


def _listed(key: Key, values: Sequence[Node], resolve_file: FileResolver) -> Axis:
    numbers = [value.as_number() if key.is_number else None for value in values]
    levels = []
    for value, number in zip(values, numbers, strict=True):
        label = value.label() if number is None or None in numbers else number
        if isinstance(label, int) and not key.is_integer:
            label = float(label)
        levels.append(Level(label, ((key, key.check(value, resolve_file)),)))
    return Axis(key.text, key, levels)


def _variants(name: str, node: Node, resolve_file: FileResolver) -> Axis:
    levels = []
    for label, variant in node.fields("variants").items():
        pairs = [(Key.parse(key, value), value) for key, value in variant.fields(label).items()]
        levels.append(
            Level(label, tuple((key, key.check(value, resolve_file)) for key, value in pairs))
        )
    if not levels:
        raise node.error_at(f"{name} has no variants; give each a name, and the keys that it sets")
    return Axis(name, None, levels)
