"""TLS to a daemon, whose certificate and name are always checked. It needs the `tls` extra."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import certifi
from twisted.internet.endpoints import wrapClientTLS
from twisted.internet.ssl import Certificate, optionsForClientTLS, trustRootFromCertificates

_PEM = re.compile(rb"-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----", re.DOTALL)


class NoAuthority(Exception):
    pass


def secure(endpoint: Any, host: str, authority: str | None) -> Any:
    """`authority` is a PEM file of the certificates to trust, in place of the public ones."""
    # OpenSSL's own store is empty on Windows and macOS.
    trusted = _trust_root(authority or certifi.where())
    return wrapClientTLS(optionsForClientTLS(host, trusted), endpoint)


@cache
def _trust_root(file: str) -> Any:
    try:
        found = _PEM.findall(Path(file).expanduser().read_bytes())
    except OSError as error:
        raise NoAuthority(f"cannot read the certificates in {file}: {error.strerror}") from None
    if not found:
        raise NoAuthority(f"{file} holds no PEM certificate")
    return trustRootFromCertificates(map(Certificate.loadPEM, found))
