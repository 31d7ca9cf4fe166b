"""Every name that a release offered is still there, and accepts what it accepted."""

import math

from interface_facts import pinned_facts, present_facts
from released import released_messages

from rodasolo import v1
from rodasolo.v1.rules_pb2 import list_form, rule


def test_every_released_command_flag_variable_route_column_array_and_preset_exists(tmp_path):
    pinned = pinned_facts()
    assert "flag run --csv VALUE" in pinned
    assert sorted(pinned - present_facts(tmp_path)) == []


def bounds(of):
    """The smallest and the largest number that a rule allows."""
    low = math.nextafter(of.above, math.inf) if of.HasField("above") else -math.inf
    high = math.nextafter(of.below, -math.inf) if of.HasField("below") else math.inf
    return (
        of.at_least if of.HasField("at_least") else low,
        of.at_most if of.HasField("at_most") else high,
    )


def test_each_field_stays_optional_and_keeps_its_named_values_and_its_range():
    defaults = 0
    for name, message in released_messages().items():
        present = getattr(v1, name).DESCRIPTOR
        if min_length := message.options.Extensions[list_form]:
            assert 0 < present.GetOptions().Extensions[list_form] <= min_length, name
            order = [field.name for field in message.field]
            assert [field.name for field in present.fields][: len(order)] == order
        for field in message.field:
            where = f"{name}.{field.name}"
            then = field.options.Extensions[rule]
            now = present.fields_by_name[field.name].GetOptions().Extensions[rule]
            defaults += then.HasField("absent")
            assert now.HasField("absent") or not then.HasField("absent"), where
            assert now.path == then.path, where
            assert {each.name for each in then.names} <= {each.name for each in now.names}, where
            (low, high), (old_low, old_high) = bounds(now), bounds(then)
            assert low <= old_low, where
            assert high >= old_high, where
    assert defaults > 0, "the image has lost its options"
