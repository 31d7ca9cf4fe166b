"""Derives a launched server's environment and credentials from its command-line flags."""

import contextlib
import os
from collections.abc import Sequence

from rodasolo._credentials import (
    Credentials,
    File,
    env_setting,
    is_loopback,
    local_solver_addresses,
    read_token,
)
from rodasolo._errors import RodasoloError


def flag(flags: Sequence[str], name: str) -> str | None:
    """Returns the value of --name, or None."""
    for each, following in zip(flags, [*flags[1:], ""], strict=False):
        key, has_value, value = each.partition("=")
        if key == f"--{name}":
            return value if has_value else following
    return None


def without_token(flags: Sequence[str]) -> list[str]:
    """Removes --token. Other users can read a command line, so it goes in the environment."""
    return [
        each
        for each, previous in zip(flags, ["", *flags], strict=False)
        if previous != "--token" and each.partition("=")[0] != "--token"
    ]


def shares_files(flags: Sequence[str], listen: str) -> bool:
    """Whether the server may read any local file. One that others can call gets uploads."""
    ports = listen, flag(flags, "http") or listen
    is_private = all(map(is_loopback, ports)) and flag(flags, "no-token") is None
    return is_private and flag(flags, "data-dir") is None


def environment(flags: Sequence[str], listen: str) -> dict[str, str]:
    """Returns this process's environment without the RODASOLO_* settings of another server.

    The token is kept, since the solvers that this process serves or starts require it. So is the
    list of solvers that may receive it.
    """
    kept = {name: value for name, value in os.environ.items() if not name.startswith("RODASOLO_")}
    if shares_files(flags, listen):
        kept["RODASOLO_DATA_DIR"] = "/"
    if token := flag(flags, "token") or _inherited_token(flags):
        kept["RODASOLO_TOKEN"] = token
    # The server connects to the solvers of restored simulations before any call can name them.
    own = local_solver_addresses() if flag(flags, "state-dir") else set()
    if solvers := [each for each in (env_setting("SEND_TOKEN_TO"), *own) if each]:
        kept["RODASOLO_SEND_TOKEN_TO"] = ",".join(solvers)
    return kept


def credentials(flags: Sequence[str], tls_ca: File | None) -> Credentials:
    """Returns the credentials that the server's clients need."""
    file, certificate = flag(flags, "token-file"), flag(flags, "tls-cert")
    token = read_token(file) if file else flag(flags, "token") or _inherited_token(flags)
    if tls_ca is None:
        tls_ca = (flag(flags, "tls-ca") or certificate) if certificate else ""
    return Credentials.of(token, tls_ca, "", "")


def _inherited_token(flags: Sequence[str]) -> str:
    if all(flag(flags, name) is None for name in ("token", "token-file", "no-token")):
        with contextlib.suppress(RodasoloError):
            return Credentials.of().token
    return ""
