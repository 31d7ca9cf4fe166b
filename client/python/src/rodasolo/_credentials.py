"""A program's token and TLS files, from arguments or from RODASOLO_* environment variables."""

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
class Credentials:
    """A token and TLS files. An empty field is not in use."""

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
        target: str = "",
    ) -> Credentials:
        """Fills each None from the environment, or from the launched server at `target`."""
        if known := launched_servers.get(target):
            token = known.token if token is None else token
            tls_ca = known.tls_ca if tls_ca is None else tls_ca
        return Credentials(
            _token_from_environment() if token is None else validate_token(token, "token"),
            _setting(tls_ca, "TLS_CA"),
            _setting(tls_cert, "TLS_CERT"),
            _setting(tls_key, "TLS_KEY"),
        )

    def accepts(self, authorization: str | bytes) -> bool:
        """Whether an authorization header holds the token. The comparison takes constant time."""
        header = authorization.encode() if isinstance(authorization, str) else authorization
        scheme, _, token = header.partition(b" ")
        return hmac.compare_digest(token, self.token.encode()) and scheme.lower() == b"bearer"

    def trusted_ca(self, address: str) -> str:
        """Returns the CA for a connection to an address: a file, "system", or "" for no TLS."""
        return self.tls_ca or ("system" if self.tls_cert and not is_loopback(address) else "")

    def channel_credentials(self, address: str) -> grpc.ChannelCredentials | None:
        """Returns the client's TLS credentials, or None for a plaintext connection."""
        if not (trusted_ca := self.trusted_ca(address)):
            return None
        if trusted_ca == "system":
            # If the system has no single CA bundle, gRPC uses its built-in roots.
            roots = ssl.get_default_verify_paths().cafile
            return grpc.ssl_channel_credentials(read_file(roots) if roots else None)
        authorities = read_file(trusted_ca)
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(trusted_ca)
        except ssl.SSLError:
            raise InvalidInputError(
                f"tls_ca: {trusted_ca} holds no certificate in PEM form"
            ) from None
        return grpc.ssl_channel_credentials(authorities)

    def server_credentials(self) -> grpc.ServerCredentials | None:
        """Returns the server's TLS credentials, or None for a plaintext port."""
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


# The credentials of the servers that this process has launched, by address.
launched_servers: WeakValueDictionary[str, Credentials] = WeakValueDictionary()
# The addresses where this process or its children listen. A launched server may send its token
# to them.
local_solvers: set[str] = set()


def local_solver_addresses() -> set[str]:
    """Returns `local_solvers` without the launched servers, which are also child processes."""
    return local_solvers - set(launched_servers.copy())


def env_setting(name: str) -> str:
    """Returns the environment variable RODASOLO_<name>, or an empty string."""
    return os.environ.get(f"RODASOLO_{name}", "")


def is_loopback(address: str) -> bool:
    """Whether only this machine can reach a HOST:PORT."""
    host = address.rpartition(":")[0].strip("[]")
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost" or address.startswith("unix:")


def validate_token(token: str, source: object) -> str:
    """Returns the token if it is valid. The error names its source and never shows the token."""
    if not re.fullmatch("[!-~]*", token):
        raise InvalidInputError(f"{source}: a token must be printable ASCII, with no spaces")
    return token


def read_token(path: File) -> str:
    """Reads a token from a file, without the whitespace around it."""
    if token := read_text(path).strip():
        return validate_token(token, path)
    raise InvalidInputError(f"{path} is empty; it must hold a token")


def _token_from_environment() -> str:
    token, file = env_setting("TOKEN"), env_setting("TOKEN_FILE")
    if token and file:
        raise InvalidInputError("both RODASOLO_TOKEN and RODASOLO_TOKEN_FILE are set; unset one")
    return read_token(file) if file else validate_token(token, "RODASOLO_TOKEN")


def _setting(given: File | None, name: str) -> str:
    value = env_setting(name) if given is None else os.fspath(given)
    return value and str(Path(value).expanduser())
