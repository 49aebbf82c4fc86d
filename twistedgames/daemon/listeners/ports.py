"""Every port that the settings name, and what is served on each."""

import socket
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from twisted.application.service import IService

from twistedgames.classic import DEFAULT_PORTS, chosen_ports
from twistedgames.classic.call_back import PROBE_PORT, CallBacks
from twistedgames.classic.doors import door_factory
from twistedgames.daemon.config.settings import Settings, spelt
from twistedgames.daemon.listeners.discovery import Discovery
from twistedgames.daemon.listeners.endpoints import EndpointListener
from twistedgames.daemon.listeners.sockets import bind_datagrams, bind_stream
from twistedgames.daemon.listeners.stream import StreamListener
from twistedgames.daemon.log.writer import LogWriter
from twistedgames.daemon.tree import Part
from twistedgames.server.access.addresses import LOCAL, parse
from twistedgames.server.event_log import EventLog
from twistedgames.server.server import Server
from twistedgames.transports.accepting import PortGuard
from twistedgames.transports.datagram_listener import DatagramListener
from twistedgames.transports.queries import QueryResponder
from twistedgames.transports.tcp import LineFactory
from twistedgames.transports.udp import UdpPort
from twistedgames.web.addresses import PageAddresses, survey
from twistedgames.web.files import Files
from twistedgames.web.origins import Origins
from twistedgames.web.python.scenes import ADVICE
from twistedgames.web.redirect import redirect
from twistedgames.web.site import WebSite
from twistedgames.wire.address import Address

if TYPE_CHECKING:  # It needs the `tls` extra.
    from twistedgames.daemon.config.certificate import Certificate

_SCHEMES = {"web_port": "http", "web_tls_port": "https"}


class Ports:
    """They are bound when this is made, and served once there is a server."""

    def __init__(self, reactor: Any, settings: Settings, certificate: "Certificate | None") -> None:
        self.facts: dict[str, object] = {}
        """The fields of `daemon.ready`, which grow as the listeners are made."""
        self.origins = Origins(filter(None, (settings.web_url, *settings.web_origins)))
        self._reactor, self._settings, self._certificate = reactor, settings, certificate
        interface = settings.interface
        self._streams = {"port": bind_stream(interface, settings.port, "--port")}
        self._datagrams = bind_datagrams(interface, self._number("port"), "--port")
        self._discovery = Discovery(interface, settings.discovery_port)
        for name in ("tls_port", "web_port", "web_tls_port", "metrics_port"):
            if (port := getattr(settings, name)) is not None:
                self._streams[name] = bind_stream(interface, port, f"--{spelt(name)}")
        self._pages = self._page_addresses()
        self._doors = chosen_ports(settings.classic)
        for door, port in self._doors.items():
            self._streams[f"classic_{door}"] = bind_stream(interface, port, f"--classic {door}")
        self._probes: socket.socket | None = None
        self._ipv4 = "" if interface in ("0.0.0.0", "::") else interface
        # A client that is called back goes to the usual port, and only by IPv4.
        if self._doors.get("shooter") == DEFAULT_PORTS["shooter"] and ":" not in self._ipv4:
            self._probes = bind_datagrams(self._ipv4 or "0.0.0.0", PROBE_PORT, "--classic shooter")
        self._endpoints = [EndpointListener(reactor, each, interface) for each in settings.listen]

    def listeners(self, server: Server, writer: LogWriter) -> Iterator[IService]:
        self._guard = PortGuard(server.sockets, server.limits)
        self._warn_if_exposed(server.log)
        lines = partial(LineFactory, server, to_browser=partial(redirect, self._pages))
        yield from self._game(server, lines("tcp"))
        if "tls_port" in self._streams:
            yield self._stream("tls_port", lines("tls"))
        yield from self._web(server)
        if "metrics_port" in self._streams:
            # Imported late, so that a daemon without metrics does not hold their library.
            from twistedgames.daemon.metrics_site import metrics_site

            yield self._stream("metrics_port", metrics_site(server, writer))
        yield from self._classic(server)
        if self._endpoints:
            yield from (
                endpoint.serving(server, lines, self._guard) for endpoint in self._endpoints
            )
            self.facts["listen"] = ", ".join(endpoint.address for endpoint in self._endpoints)

    def _game(self, server: Server, lines: LineFactory) -> Iterator[IService]:
        """`--port`: the message stream on TCP; the fast lane and queries on UDP."""
        port, hosts = self._number("port"), survey(self._settings.interface)
        yield self._stream("port", lines)
        udp = UdpPort(self._reactor, self._datagrams, server.lanes, server.ticker)
        yield Part("udp", udp.start, udp.stop)
        responder = QueryResponder(server, port, server.lanes.dropped)
        yield from self._discovery.listeners(self._reactor, udp, responder)
        self.facts["addresses"] = ", ".join(str(Address(host, port)) for host in hosts)
        self.facts["discovery_port"] = self._discovery.port

    def _web(self, server: Server) -> Iterator[IService]:
        """One site, on `--web-port`, on `--web-tls-port` or on both."""
        if self._pages is None:
            return
        files = Files.installed(catalog=server.catalog)
        for bad in files.rejected:
            server.log.error(
                "scene.rejected", game=bad.entry_point, package=bad.package, cause=bad.cause
            )
        if lacking := files.lacking_python:
            cause = f"{min(lacking.values())}: {ADVICE}"
            server.log.warn("scene.no_python", games=", ".join(lacking), cause=cause)
        server.web_url = self._pages.for_player
        site = WebSite(server, files, self.origins, self._pages)
        yield from (self._stream(name, site) for name in _SCHEMES if name in self._streams)
        self.facts["web"] = self._pages.for_player(LOCAL)

    def _classic(self, server: Server) -> Iterator[IService]:
        for door in self._doors:
            yield self._stream(f"classic_{door}", door_factory(door, server))
            if server.admission.password is not None and door != "nimmt":
                cause = "its client cannot give the server's password"
                server.log.warn("classic.locked", door=door, cause=cause)
        if self._probes is not None:
            calls = CallBacks(self._reactor, server.log, self._ipv4)
            yield Part("call-backs", stop=calls.stop)
            yield DatagramListener(self._reactor, self._probes, calls.probed)
            self.facts["classic_shooter_probes"] = PROBE_PORT

    def _page_addresses(self) -> PageAddresses | None:
        interface, fixed = self._settings.interface, self._settings.web_url
        for name, scheme in _SCHEMES.items():
            if name in self._streams:
                return PageAddresses(self._reactor, interface, scheme, self._number(name), fixed)
        return None

    def _warn_if_exposed(self, log: EventLog) -> None:
        """A socket that systemd passed is bound where its unit says."""
        wanted = parse(self._settings.interface)
        for name, bound in [*self._streams.items(), ("port", self._datagrams)]:
            host, port, *_ = bound.getsockname()
            if wanted and not wanted.is_unspecified and parse(host) != wanted:
                log.warn(
                    "port.exposed", flag=spelt(name), port=port, address=host, interface=str(wanted)
                )

    def _stream(self, name: str, factory: Any) -> StreamListener:
        if self._certificate is not None and name.endswith("tls_port"):
            factory = self._certificate.wrap(factory)
        self.facts[name] = self._number(name)
        return StreamListener(self._reactor, self._streams[name], factory, self._guard)

    def _number(self, name: str) -> int:
        return int(self._streams[name].getsockname()[1])
