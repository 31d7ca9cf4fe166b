"""Converts what a soil returns, in any accepted form, to ContactResult messages."""

from collections.abc import Iterator
from typing import Any

from rodasolo import v1
from rodasolo._geometry import Vec3
from rodasolo._solver.wheel import Contact

_NO_WHEEL = 2**32 - 1  # The wheel id of a body's contacts, until they get the body's id.


def append_body_contacts(answer: Any, body_id: int, response: v1.QueryWheelContactResponse) -> None:
    """Appends one body's contacts."""
    start = len(response.contacts)
    append_contacts(answer, _NO_WHEEL, response)
    for result in response.contacts[start:]:
        result.ClearField("wheel_id")
        result.body_id = body_id


def append_contacts(answer: Any, wheel_id: int, response: v1.QueryWheelContactResponse) -> None:
    """Appends one wheel's contacts."""
    if answer is None:
        return
    if isinstance(answer, Vec3):  # The most common form, so it is tested first.
        _add(response, wheel_id, answer)
    elif isinstance(answer, Contact):
        result = _add(response, wheel_id, answer.force)
        if answer.torque is not None:
            _set(result.torque, answer.torque, "torque")
        if answer.point is not None:
            _set(result.point, answer.point, "point")
        if answer.normal is not None:
            _set(result.normal, answer.normal, "normal")
        if answer.sinkage is not None:
            result.sinkage = answer.sinkage
        if answer.response is not None:
            result.response.CopyFrom(answer.response)
    elif isinstance(answer, v1.ContactResult):
        if answer.HasField("body_id") and wheel_id != _NO_WHEEL:
            raise ValueError(
                "a wheel's answer has a body_id; to take bodies, answer for them in "
                "body_contact(body) or contacts_with_bodies(wheels, bodies)"
            )
        result = response.contacts.add()
        result.CopyFrom(answer)
        result.wheel_id = wheel_id
    elif isinstance(answer, Iterator):
        append_contacts(list(answer), wheel_id, response)
    elif isinstance(answer, list | tuple) and (
        not answer or isinstance(answer[0], Contact | v1.ContactResult)
    ):
        for each in answer:
            append_contacts(each, wheel_id, response)
    else:
        _add(response, wheel_id, answer)


def _add(response: v1.QueryWheelContactResponse, wheel_id: int, force: Any) -> v1.ContactResult:
    result = response.contacts.add()
    result.wheel_id = wheel_id
    _set(result.force, force, "force")
    return result


def _set(target: v1.Vec3, value: Any, name: str) -> None:
    try:
        target.x, target.y, target.z = value
    except (TypeError, ValueError):
        raise TypeError(f"its {name} is {value!r}; it must be three real numbers") from None
