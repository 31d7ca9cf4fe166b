"""The package's exceptions."""

import grpc


class RodasoloError(Exception):
    """Any failure. `code` is the gRPC status, where there was one."""

    def __init__(self, message: str, code: grpc.StatusCode | None = None) -> None:
        super().__init__(message)
        self.code = code


class InvalidInputError(RodasoloError, ValueError):
    """A scenario or an argument is wrong. Nothing has changed."""


class NotFoundError(RodasoloError, LookupError):
    """There is no such simulation or file."""


class ConflictError(RodasoloError):
    """Another client, or real-time pacing, has advanced the simulation. Nothing has changed."""


class UnavailableError(RodasoloError):
    """The server, or a solver that it needs, does not answer."""


class AccessError(RodasoloError):
    """The token, the user or TLS is wrong, or the operator does not allow that file or solver."""


class LimitError(RodasoloError):
    """One of the server's limits refused the call. The message names its flag."""


class LaunchError(RodasoloError):
    """A program could not be found, or could not start listening."""


class StepError(RodasoloError):
    """A step failed, for example in the soil. The call's first `steps_done` steps are kept."""

    def __init__(
        self, message: str, code: grpc.StatusCode | None = None, steps_done: int = 0
    ) -> None:
        super().__init__(message, code)
        self.steps_done = steps_done
