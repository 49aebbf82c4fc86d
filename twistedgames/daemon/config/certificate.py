"""The daemon's certificate, which can be renewed while it runs. It needs the `tls` extra."""

from pathlib import Path
from typing import Any

from OpenSSL import SSL
from twisted.internet.interfaces import IOpenSSLServerConnectionCreator, IProtocolFactory
from twisted.protocols.tls import TLSMemoryBIOFactory
from zope.interface import implementer

from twistedgames.daemon.config.settings import BadConfig


@implementer(IOpenSSLServerConnectionCreator)
class Certificate:
    def __init__(self, chain: Path, key: Path | None) -> None:
        self._chain = chain
        self._key = key or chain
        self.load()

    def load(self) -> None:
        """Raises `BadConfig`, and then goes on with the certificate that it had."""
        context = SSL.Context(SSL.TLS_SERVER_METHOD)
        context.set_min_proto_version(SSL.TLS1_2_VERSION)
        context.set_options(SSL.OP_NO_RENEGOTIATION)
        context.set_mode(SSL.MODE_RELEASE_BUFFERS)
        # Or OpenSSL would ask at the terminal.
        context.set_passwd_cb(lambda *_: b"")
        complaint = f"tls-certificate: {self._chain} holds no PEM certificate"
        try:
            for file in (self._chain, self._key):
                file.open("rb").close()
            context.use_certificate_chain_file(self._chain)
            complaint = f"tls-key: {self._key} holds no unencrypted PEM key for {self._chain}"
            context.use_privatekey_file(self._key)
            context.check_privatekey()
        except OSError as error:
            raise BadConfig(f"cannot read {error.filename} for TLS: {error.strerror}") from None
        except SSL.Error:
            raise BadConfig(complaint) from None
        self._context = context

    def wrap(self, factory: IProtocolFactory) -> Any:
        return TLSMemoryBIOFactory(self, False, factory)

    def serverConnectionForTLS(self, tlsProtocol: object) -> SSL.Connection:
        return SSL.Connection(self._context, None)
