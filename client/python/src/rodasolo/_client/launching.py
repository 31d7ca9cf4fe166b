"""How a launched server is started and reached, given its flags."""

import contextlib
import os
from collections.abc import Sequence

from rodasolo._access import Access, File, is_loopback, own_solver_addresses, read_token, variable
from rodasolo._errors import RodasoloError


def flag(flags: Sequence[str], name: str) -> str | None:
    """The value of --name, or None."""
    for each, following in zip(flags, [*flags[1:], ""], strict=False):
        key, has_value, value = each.partition("=")
        if key == f"--{name}":
            return value if has_value else following
    return None


def without_token(flags: Sequence[str]) -> list[str]:
    """Other users can read a command line, so the value of --token goes in the environment."""
    return [
        each
        for each, previous in zip(flags, ["", *flags], strict=False)
        if previous != "--token" and each.partition("=")[0] != "--token"
    ]


def shares_files(flags: Sequence[str], listen: str) -> bool:
    """Whether it may read any file. One that anyone else can call gets uploads instead."""
    ports = listen, flag(flags, "http") or listen
    is_private = all(map(is_loopback, ports)) and flag(flags, "no-token") is None
    return is_private and flag(flags, "data-dir") is None


def environment(flags: Sequence[str], listen: str) -> dict[str, str]:
    """Ours, without the variables of another server.

    The token stays, since the solvers that this process serves or starts will demand it; and so
    do the solvers that the user lets it go to.
    """
    kept = {name: value for name, value in os.environ.items() if not name.startswith("RODASOLO_")}
    if shares_files(flags, listen):
        kept["RODASOLO_DATA_DIR"] = "/"
    if token := flag(flags, "token") or _inherited_token(flags):
        kept["RODASOLO_TOKEN"] = token
    # It dials the solvers of the simulations that it restores before any call can name them.
    own = own_solver_addresses() if flag(flags, "state-dir") else set()
    if solvers := [each for each in (variable("SEND_TOKEN_TO"), *own) if each]:
        kept["RODASOLO_SEND_TOKEN_TO"] = ",".join(solvers)
    return kept


def access(flags: Sequence[str], tls_ca: File | None) -> Access:
    """What its clients need."""
    file, certificate = flag(flags, "token-file"), flag(flags, "tls-cert")
    token = read_token(file) if file else flag(flags, "token") or _inherited_token(flags)
    if tls_ca is None:
        tls_ca = (flag(flags, "tls-ca") or certificate) if certificate else ""
    return Access.of(token, tls_ca, "", "")


def _inherited_token(flags: Sequence[str]) -> str:
    if all(flag(flags, name) is None for name in ("token", "token-file", "no-token")):
        with contextlib.suppress(RodasoloError):
            return Access.of().token
    return ""
