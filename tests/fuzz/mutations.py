"""Small random changes to messages, text and bytes. Each takes a seeded random.Random."""

import math
import re
import struct

from google.protobuf.descriptor import FieldDescriptor as Field

from rodasolo.v1 import rules_pb2

NUMBERS = [0.0, -0.0, 1.0, -1.0, 0.5, 1e-9, 1e-30, 1e-300, 5e-324, 1e3, 1e6, 2.0**31, 1e12, 9e14]
NUMBERS += [-9e14, 1e15, 1e30, 1e300, math.inf, -math.inf, math.nan]
COUNTS = [
    0,
    1,
    2,
    3,
    7,
    255,
    256,
    1000,
    65536,
    2**31 - 1,
    2**31,
    2**32 - 1,
    2**53,
    2**63,
    2**64 - 1,
]
WORDS = ["", " ", "fl", "rr", "w0", "cart", "chassis", "rocker_l", "bogie_r", "curiosity", "buggy"]
WORDS += ["tracked", "snow", "lunar", "a\0b", "é\u202e𝄞", "%s%n", ".", "..", "a/b", "x" * 70000]
TOKENS = [
    b"[",
    b"]",
    b"{",
    b"}",
    b",",
    b":",
    b"- ",
    b"\n",
    b"\t",
    b'"',
    b"'",
    b"&a ",
    b"*a",
    b"<<: ",
]
TOKENS += [b"!!", b"? ", b"|", b"---\n", b"<", b">", b"</", b"/>", b"<!--", b"&#x0;", b"&#xD800;"]
TOKENS += [
    b"\\u0000",
    b"\\ud800",
    b"\\xff",
    b"\0",
    b"\xff",
    b"\xef\xbb\xbf",
    b";",
    b"%",
    b"=",
    b"/",
]
NUMERAL = re.compile(rb"-?\d+\.?\d*(?:[eE][-+]?\d+)?")
BITS = {Field.CPPTYPE_UINT32: 32, Field.CPPTYPE_UINT64: 64, Field.CPPTYPE_INT32: 31}


def bounds_of(field):
    """The last values that the field's rule allows."""
    rule = field.GetOptions().Extensions[rules_pb2.rule]
    inside = {"above": math.inf, "below": -math.inf, "at_least": None, "at_most": None}
    return [
        getattr(rule, name)
        if query_kind is None
        else math.nextafter(getattr(rule, name), query_kind)
        for name, query_kind in inside.items()
        if rule.HasField(name)
    ]


def extreme_number(rng, old, bounds=()):
    choice = rng.random()
    if bounds and choice < 0.35:
        return rng.choice(bounds)
    if choice < 0.65:
        return (old or 1) * rng.choice([1, 1, -1]) * 10 ** rng.uniform(-7, 7)
    return rng.choice(NUMBERS)


def extreme_value(rng, field, old, bounds):
    if field.cpp_type in (Field.CPPTYPE_DOUBLE, Field.CPPTYPE_FLOAT):
        return extreme_number(rng, old, bounds)
    if field.cpp_type in BITS:
        count = int(rng.choice(COUNTS + [old + 1, *bounds] * 3)) % 2 ** BITS[field.cpp_type]
        return -count if field.cpp_type == Field.CPPTYPE_INT32 and rng.random() < 0.4 else count
    if field.cpp_type == Field.CPPTYPE_ENUM:
        return rng.choice([*field.enum_type.values_by_number, -1, 99])
    if field.type == Field.TYPE_BYTES:
        return mutate_bytes(rng, old)
    if field.type == Field.TYPE_STRING:
        if len(old) > 30 and rng.random() < 0.8:
            return mutate_text(rng, old.encode()).decode(errors="replace")
        return rng.choice(WORDS)
    return not old


def change_list(rng, field, items, bounds):
    is_message = field.message_type is not None
    choice = rng.random()
    if not items or choice < 0.1:
        if is_message:
            change_field(rng, items.add())
        else:
            blank = {Field.TYPE_STRING: "", Field.TYPE_BYTES: b""}.get(field.type, 0)
            items.append(extreme_value(rng, field, blank, bounds))
        return
    index = rng.randrange(len(items))
    if choice < 0.17:
        del items[index]
    elif choice < 0.27:
        room = 400_000 // (
            items[index].ByteSize() + 8 if is_message else len(str(items[index])) + 8
        )
        items.extend([items[index]] * min(room, rng.choice([1, 1, 3, 40, 3000])))
    elif is_message:
        change_field(rng, items[index])
    else:
        items[index] = extreme_value(rng, field, items[index], bounds)


def change_field(rng, message, outer_bounds=()):
    """Changes one field, at any depth. The bounds of a vector are those of its elements."""
    fields = [field for field, _ in message.ListFields() if field.name != "simulation"]
    if not fields or rng.random() < 0.4:
        fields = message.DESCRIPTOR.fields
    if not fields:
        return
    # Most fields are in nested messages, so prefer those.
    (field,) = rng.choices(fields, [3 if each.message_type else 1 for each in fields])
    value, bounds = getattr(message, field.name), bounds_of(field) or outer_bounds
    if rng.random() < 0.04:
        message.ClearField(field.name)
    elif field.message_type is not None and field.message_type.GetOptions().map_entry:
        value[rng.choice(WORDS)] = rng.choice(WORDS)
    elif field.is_repeated:
        change_list(rng, field, value, bounds)
    elif field.message_type is not None:
        value.SetInParent()
        change_field(rng, value, bounds)
    else:
        setattr(message, field.name, extreme_value(rng, field, value, bounds))


def mutate(rng, message):
    """A copy with a few changes."""
    copy = type(message)()
    copy.CopyFrom(message)
    for _ in range(rng.choice([1, 1, 1, 2, 2, 3, 5])):
        change_field(rng, copy)
    return copy


def mutate_bytes(rng, data):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 4])):
        # Headers are at the start.
        at = rng.randrange(min(len(data), rng.choice([200, 2000, len(data), len(data)])) + 1)
        choice = rng.randrange(12)
        if choice < 3:
            patch = rng.randbytes(1)
        elif choice < 6:
            size = rng.choice([2, 4, 8])
            patch = (rng.choice(COUNTS) % 256**size).to_bytes(size, rng.choice(["little", "big"]))
        elif choice < 9:
            number = extreme_number(rng, 1)
            patch = struct.pack(rng.choice(["<d", "<f"]) if abs(number) < 1e38 else "<d", number)
        elif choice == 9:
            del data[at : at + rng.choice([1, 8, len(data)])]
            continue
        else:
            data[at:at] = data[at : at + rng.choice([1, 8, 100])] * rng.choice([1, 1, 50])
            continue
        data[at : at + len(patch)] = patch[: len(data) - at]
    return bytes(data)


def mutate_text(rng, text):
    for _ in range(rng.choice([1, 1, 2, 3])):
        choice, at = rng.random(), rng.randrange(len(text) + 1)
        numerals, words = list(NUMERAL.finditer(text)), list(re.finditer(rb"[A-Za-z_]+", text))
        if choice < 0.5 and numerals:
            old = rng.choice(numerals)
            new = rng.choice([extreme_number(rng, float(old[0])), rng.choice(COUNTS), -1])
            text = text[: old.start()] + str(new).encode() + text[old.end() :]
        elif choice < 0.65 and words:
            old = rng.choice(words)
            text = text[: old.start()] + rng.choice(words)[0] + text[old.end() :]
        elif choice < 0.8:
            lines = text.split(b"\n")
            line = rng.randrange(len(lines))
            lines[line : line + 1] *= rng.choice([0, 0, 2, min(300, 10**5 // (len(text) + 1) + 2)])
            text = b"\n".join(lines)
        elif choice < 0.93:
            text = text[:at] + rng.choice(TOKENS) * rng.choice([1, 1, 1, 5000]) + text[at:]
        else:
            text = mutate_bytes(rng, text)
    return text
