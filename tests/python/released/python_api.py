"""Lists the package's public names and its command line, and finds what breaks a listing.

Running it adds new names to the listing, unless something listed has been broken. An argument's
default is listed as `...`: the argument stays optional, but its value may be corrected.
"""

import argparse
import ast
import dataclasses
import importlib
import inspect
import pkgutil
import re
import sys
import textwrap
from pathlib import Path

import griffe
from support import ROOT

import rodasolo
from rodasolo.__main__ import _parser

PINNED = ROOT / "tests/released/python_api.pyi"
HEADER = "# Every later version keeps all of this. Written by python_api.py.\n"
# Only the package makes these, so their constructors may change.
PRIVATE_CONSTRUCTORS = {
    *("Body", "Client", "Collider", "Deformation", "Impulses", "Moment", "Recording", "Scene"),
    *("Server", "Simulation", "Snapshot", "Study", "Upload"),
}
# The special methods that users call. The others only follow from how a class was declared.
OPERATORS = re.compile(r"__(r?(add|sub|mul|truediv)|neg|call|enter|exit|iter|len|[gs]etitem)__")


def listing():
    """A stub for each public module. The .proto files pin `v1`."""
    names = [each.name for each in pkgutil.iter_modules(rodasolo.__path__)]
    public = [f"rodasolo.{name}" for name in sorted(names) if name[0] != "_" and name != "v1"]
    sections = {name: _module(importlib.import_module(name)) for name in ["rodasolo", *public]}
    sections["python -m rodasolo"] = _commands()
    return HEADER + "".join(
        f"\n# == {name}\n" + "".join(f"{line}\n" for line in lines)
        for name, lines in sections.items()
    )


def breaks(old, new):
    """What code that was written for one listing would miss in another."""
    found, present = [], _sections(new)
    for name, stub in _sections(old).items():
        before, after = _read(stub), _read(present.get(name, ""))
        for breakage in griffe.find_breaking_changes(before, after):
            where, part = (
                breakage.obj.path.removeprefix("api."),
                getattr(breakage.old_value, "name", ""),
            )
            found.append(f"{name}: {where}: {breakage.kind.value} ({part})")
        # Griffe ignores a constant's value, and only counts a class's bases.
        for each in before.attributes.values():
            if each.name in after.attributes and after[each.name].value != each.value:
                found.append(f"{name}: {each.name}: it is no longer {each.value}")
        for kind in before.classes.values():
            kept = after.classes[kind.name].bases if kind.name in after.classes else kind.bases
            if lost := {*map(str, kind.bases)} - {*map(str, kept)}:
                found.append(f"{name}: {kind.name}: it is no longer a {', '.join(lost)}")
    return found


def _read(stub):
    modules = griffe.ModulesCollection()
    modules["api"] = griffe.visit("api", None, stub, modules_collection=modules)
    return modules["api"]


def _sections(text):
    parts = re.split(r"^# == (.*)\n", text, flags=re.M)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def _module(module):
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.isclass(value):
            yield from _class(name, value)
        elif inspect.isfunction(value):
            yield _function(name, value)
        else:
            yield f"{name} = {_literal(value)}"


def _class(name, kind):
    unnamed = ("object", "BaseException", "Generic")
    bases = [base.__name__ for base in kind.__mro__[1:] if base.__name__ not in unnamed]
    yield f"class {name}({', '.join(bases)}):".replace("():", ":")
    own = vars(kind)
    fields = (
        [each.name for each in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    )
    lines = {each: f"{each}: ..." for each in [*fields, *_assigned(own.get("__init__"))]}
    for each, value in own.items():
        if isinstance(value, staticmethod):
            lines[each] = f"@staticmethod\n    {_function(each, value.__func__)}"
        elif inspect.isfunction(value):
            lines[each] = _function(each, value)
        elif each not in fields:
            lines[each] = f"{each}: ..."
    shown = [line for each, line in lines.items() if each[0] != "_" or OPERATORS.fullmatch(each)]
    is_made = {"__init__", "__new__"} & own.keys() and not issubclass(kind, Exception)
    if is_made and name not in PRIVATE_CONSTRUCTORS:
        shown.insert(0, _function("__init__", kind).replace("(", "(self, ", 1))
    yield from (f"    {line}" for line in shown or ["..."])


def _assigned(constructor):
    """The attributes that it sets. A generated one has no source."""
    if constructor is None or not Path(constructor.__code__.co_filename).is_file():
        return []
    nodes = ast.walk(ast.parse(textwrap.dedent(inspect.getsource(constructor))))
    stores = [n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)]
    return sorted({node.attr for node in stores if ast.unparse(node.value) == "self"})


def _function(name, function):
    parameters = [
        each.replace(
            annotation=each.empty,
            default=each.default if each.default is each.empty else _Text("..."),
        )
        for each in inspect.signature(function).parameters.values()
    ]
    return f"def {name}{inspect.Signature(parameters)}: ..."


class _Text(str):
    __repr__ = str.__str__


def _literal(value):
    return repr(value) if isinstance(value, str | int | float | tuple | list | None) else "..."


def _commands():
    """Each as a function: its flags are keywords, with _ for -."""
    (commands,) = (each for each in _parser()._actions if each.choices)
    for name, command in commands.choices.items():
        actions = [each for each in command._actions if each.default is not argparse.SUPPRESS]
        expected_text = [each.dest for each in actions if not each.option_strings] + ["/", "*"]
        for action in actions:
            default = "" if action.required else "=..."
            expected_text += [
                flag[2:].replace("-", "_") + default for flag in action.option_strings
            ]
        yield f"def {name}({', '.join(expected_text)}): ..."


if __name__ == "__main__":
    now = listing()
    if PINNED.exists() and (breakages := breaks(PINNED.read_text(), now)):
        sys.exit("\n".join(breakages))
    PINNED.write_text(now)
