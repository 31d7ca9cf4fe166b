"""A file format as YAML keys, for readers who have never seen protobuf."""

import re
from collections.abc import Iterator

from reference_pages.schema import Enum, Field, Message, Schema
from reference_pages.text import anchor, bounds, either, number, paragraphs, prose, table

_SCALARS = {
    "double": "number",
    "float": "number",
    "bool": "`true` or `false`",
    "string": "text",
    "map<string, string>": "`{name: text, …}`",
}
_ZEROS = {"bool": "`false`", "string": "", "map<string, string>": ""}
_VECTORS = ("Vec2", "Vec3", "CurvePoint")  # Too simple to need a section.
_ABSENT = re.compile(r" ?\bAbsent: (.*?)\.(?= |$)")
_UNITS = {"m": "Metres", "s": "Seconds", "kg": "Kilograms", "N": "Newtons", "Pa": "Pascals"}


class KeyPage:
    """A section for each group of keys under one root, headed by the shortest path to it.

    Args:
        schema: The whole package.
        root: The message that a file is.
        name: The page's file.
        other: A page to link to, for the groups of keys that it has too.
    """

    def __init__(
        self, schema: Schema, root: str, name: str, other: "KeyPage | None" = None
    ) -> None:
        self._schema, self._root, self._other = schema, root, other
        self.name = name
        self._paths = {root: ""}
        reached = [root]
        for parent in reached:  # Breadth-first: the loop appends to the list.
            for field in self._message(parent).fields:
                if self._has_section(field.type) and field.type not in self._paths:
                    self._paths[field.type] = self._path(parent, field)
                    reached.append(field.type)

    def link(self, message: str) -> str | None:
        """Where a message's keys are, from any page of the reference."""
        path = self._paths.get(message)
        return None if path is None else f"{self.name}#{anchor(path)}".rstrip("#")

    def blocks(self) -> Iterator[str]:
        """An index if the page is long, the top-level keys, and then each section."""
        root, *others = self._in_order(self._root)
        if len(others) > 5:
            yield _index([self._paths[message.name] for message in others])
        yield "## The top level"
        yield from self._keys(root)
        for message in others:
            path = self._paths[message.name]
            yield f"{'###' if '.' in path else '##'} `{path}`"
            yield paragraphs(message.comment)
            yield from self._keys(message)

    def _message(self, name: str) -> Message:
        message = self._schema.types[name]
        assert isinstance(message, Message)
        return message

    def _has_section(self, name: str) -> bool:
        elsewhere = self._other is not None and self._other.link(name) is not None
        is_group = isinstance(self._schema.types.get(name), Message)
        return is_group and name not in _VECTORS and not elsewhere

    def _path(self, parent: str, field: Field) -> str:
        return f"{self._paths[parent]}.{field.name}{'[]' * field.repeated}".lstrip(".")

    def _in_order(self, name: str) -> Iterator[Message]:
        yield self._message(name)
        for field in self._message(name).fields:
            if self._paths.get(field.type) == self._path(name, field):
                yield from self._in_order(field.type)

    def _keys(self, message: Message) -> Iterator[str]:
        for oneof, comment in message.oneofs.items():
            choices = either([f"`{f.name}`" for f in message.fields if f.oneof == oneof])
            meaning = prose(comment).replace("Absent", "Default")
            yield f"One of {choices}: {meaning[0].lower()}{meaning[1:]}"
        if message.list_form:
            names = [field.name for field in message.fields]
            forms = [f"`[{', '.join(names[:n])}]`" for n in sorted({message.list_form, len(names)})]
            yield f"It may be written as {either(forms)}."
        keys = [self._row(message.name, field) for field in message.fields]
        yield table(["Key", "Meaning", "Default", "Takes"], keys)
        for field in message.fields:
            if isinstance(enum := self._schema.types.get(field.type), Enum):
                rows = [(f"`{word}`", prose(comment)) for word, comment in _enum_spellings(enum)]
                yield table([f"`{field.name}`", "Meaning"], rows)

    def _row(self, parent: str, field: Field) -> list[str]:
        comment = prose(_unit_in_words(field))
        stated_default = _ABSENT.search(comment)
        meaning = _ABSENT.sub("", comment).strip()
        if not meaning and field.type in self._schema.types:
            meaning = prose(self._schema.types[field.type].comment)
        default = stated_default[1] if stated_default else self._default(field)
        return [f"`{field.name}`", meaning, default, self._accepted_values(parent, field)]

    def _default(self, field: Field) -> str:
        if field.rule.HasField("absent"):
            return number(field.rule.absent)
        if isinstance(enum := self._schema.types.get(field.type), Enum):
            return _unspecified(enum)
        if field.optional or field.repeated or field.oneof or field.type in self._schema.types:
            return ""
        if (field.rule.HasField("above") and field.rule.above >= 0) or field.rule.at_least > 0:
            return ""  # Zero would be refused.
        return _ZEROS.get(field.type, "0")

    def _accepted_values(self, parent: str, field: Field) -> str:
        kind = self._schema.types.get(field.type)
        if isinstance(kind, Enum):
            return either([f"`{word}`" for word, _ in _enum_spellings(kind)])
        if kind is None:
            form = "a file's path" if field.rule.path else _SCALARS.get(field.type, "whole number")
        elif kind.name in _VECTORS:
            form = f"`[{', '.join(part.name for part in kind.fields)}]`"
        else:
            return "a list, each with " * field.repeated + self._section_link(parent, field)
        if field.repeated:
            form = "paths" if field.rule.path else form + "s" * form.endswith("number")
            form = f"a list of {form}"
        limits = bounds(field.rule)
        text = limits if form == "number" and limits != field.rule.unit else f"{form}, {limits}"
        names = [f"`{named.name}` ({number(named.value)})" for named in field.rule.names]
        return text.removesuffix(", ") + (f"; or {either(names)}" if names else "")

    def _section_link(self, parent: str, field: Field) -> str:
        page = self if field.type in self._paths or self._other is None else self._other
        path, target = page._paths[field.type], str(page.link(field.type))
        is_own = page is self and path == self._path(parent, field)
        text = "these keys" if is_own else f"the keys of `{path}`"
        return f"[{text}]({target.removeprefix(self.name)})"


def _index(paths: list[str]) -> str:
    rows = [
        (
            f"[`{top}`](#{anchor(top)})",
            ", ".join(
                f"[`{path.removeprefix(f'{top}.')}`](#{anchor(path)})"
                for path in paths
                if path.startswith(f"{top}.")
            ),
        )
        for top in paths
        if "." not in top
    ]
    return table(["Section", "Its parts"], rows)


def _unit_in_words(field: Field) -> str:
    """A comment starts with its unit's symbol. Spell that out, or drop it if the rule has it."""
    comment = field.comment.strip()
    if field.rule.unit and (bare := re.match(r"\S+; (.)", comment)):
        return bare[1].upper() + comment[bare.end() :]
    return re.sub(r"^\w+(?=[ ,;.])", lambda word: _UNITS.get(word[0], word[0]), comment)


def _enum_spellings(enum: Enum) -> list[tuple[str, str]]:
    """What a file may write for each value but the zero, and its comment."""
    prefix = enum.values[0][0].removesuffix("UNSPECIFIED")
    return [(name.removeprefix(prefix).lower(), comment) for name, _, comment in enum.values[1:]]


def _unspecified(enum: Enum) -> str:
    """What the zero value stands for: one of the words, or a rule."""
    comment = prose(enum.values[0][2]).removesuffix(".")
    last = re.split(r"\W|_", comment.lower())[-1]
    is_word = len(comment.split()) <= 2 and last in dict(_enum_spellings(enum))
    return f"`{last}`" if is_word else comment
