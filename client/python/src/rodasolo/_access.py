"""The token and the TLS files of a program: from arguments, or else from RODASOLO_* variables."""

from __future__ import annotations

import hmac
import ipaddress
import os
import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakValueDictionary

import grpc

from rodasolo._errors import InvalidInputError
from rodasolo._files import read_file, read_text

File = str | os.PathLike[str]


@dataclass(frozen=True)
class Access:
    """An empty field is not in use."""

    token: str = field(default="", repr=False)
    tls_ca: str = ""
    tls_cert: str = ""
    tls_key: str = ""

    @staticmethod
    def of(
        token: str | None = None,
        tls_ca: File | None = None,
        tls_cert: File | None = None,
        tls_key: File | None = None,
        *,
        dialling: str = "",
    ) -> Access:
        """None takes the variable; or, for dialling a launched server, what that one needs."""
        if own := launched.get(dialling):
            token = own.token if token is None else token
            tls_ca = own.tls_ca if tls_ca is None else tls_ca
        return Access(
            _token_of_variables() if token is None else checked_token(token, "token"),
            _setting(tls_ca, "TLS_CA"),
            _setting(tls_cert, "TLS_CERT"),
            _setting(tls_key, "TLS_KEY"),
        )

    def accepts(self, authorization: str | bytes) -> bool:
        """Whether a header holds the token. The time taken tells nothing of its characters."""
        header = authorization.encode() if isinstance(authorization, str) else authorization
        scheme, _, token = header.partition(b" ")
        return hmac.compare_digest(token, self.token.encode()) and scheme.lower() == b"bearer"

    def trust(self, address: str) -> str:
        """The authorities for a link to an address: a file, "system", or "" for no TLS."""
        return self.tls_ca or ("system" if self.tls_cert and not is_loopback(address) else "")

    def channel_credentials(self, address: str) -> grpc.ChannelCredentials | None:
        """None for a plain link."""
        if not (trust := self.trust(address)):
            return None
        if trust == "system":
            # Where the system keeps them in no one file, gRPC has roots of its own.
            roots = ssl.get_default_verify_paths().cafile
            return grpc.ssl_channel_credentials(read_file(roots) if roots else None)
        authorities = read_file(trust)
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(trust)
        except ssl.SSLError:
            raise InvalidInputError(f"tls_ca: {trust} holds no certificate in PEM form") from None
        return grpc.ssl_channel_credentials(authorities)

    def server_credentials(self) -> grpc.ServerCredentials | None:
        """None for a plain port."""
        if bool(self.tls_cert) != bool(self.tls_key):
            raise InvalidInputError("TLS needs both tls_cert and tls_key; give both, or neither")
        if not self.tls_cert:
            return None
        pair = read_file(self.tls_key), read_file(self.tls_cert)
        try:  # gRPC would say only that it cannot bind.
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(self.tls_cert, self.tls_key, password="")
        except ssl.SSLError:
            raise InvalidInputError(
                f"tls_cert ({self.tls_cert}) and tls_key ({self.tls_key}) must be a certificate "
                "and its own key, in PEM form, with no passphrase"
            ) from None
        return grpc.ssl_server_credentials([pair])


# By address: how to reach the servers that this process has launched, whatever the variables say.
launched: WeakValueDictionary[str, Access] = WeakValueDictionary()
# Where this process, or a child of it, listens now. A launched server may send its token there.
own_solvers: set[str] = set()


def own_solver_addresses() -> set[str]:
    """Those, without the servers among this process's children."""
    return own_solvers - set(launched.copy())


def variable(name: str) -> str:
    """RODASOLO_<name>, or ""."""
    return os.environ.get(f"RODASOLO_{name}", "")


def is_loopback(address: str) -> bool:
    """Whether only this machine can reach a HOST:PORT."""
    host = address.rpartition(":")[0].strip("[]")
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost" or address.startswith("unix:")


def checked_token(token: str, source: object) -> str:
    """The token. An error names where it came from, and never shows it."""
    if not re.fullmatch("[!-~]*", token):
        raise InvalidInputError(f"{source}: a token must be printable ASCII, with no spaces")
    return token


def read_token(path: File) -> str:
    """A file's token, without the whitespace around it."""
    if token := read_text(path).strip():
        return checked_token(token, path)
    raise InvalidInputError(f"{path} is empty; it must hold a token")


def _token_of_variables() -> str:
    token, file = variable("TOKEN"), variable("TOKEN_FILE")
    if token and file:
        raise InvalidInputError("both RODASOLO_TOKEN and RODASOLO_TOKEN_FILE are set; unset one")
    return read_token(file) if file else checked_token(token, "RODASOLO_TOKEN")


def _setting(given: File | None, name: str) -> str:
    value = variable(name) if given is None else os.fspath(given)
    return value and str(Path(value).expanduser())
