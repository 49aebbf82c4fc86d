"""The daemon as the operating system meets it."""

import contextlib
import os
import re
import signal
import socket
import ssl
import sys
import time
from unittest import skipIf, skipUnless
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

from tests.e2e.certificates import write_certificate
from tests.e2e.harness import CLI, PATIENCE, TWISTD, Daemon, Process, ProcessCase, Socket, scratch

QUIET = ["--interface=127.0.0.1", "--web-port=off", "--discovery-port=off"]


def eventually(found):
    deadline = time.monotonic() + PATIENCE
    while not (result := found()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def after(prelude):
    """twistd, in a process that has run some code first."""
    return [sys.executable, "-c", f"{prelude}\n{TWISTD[-1]}"]


@skipIf(sys.platform == "win32", "it forks, and takes signals")
class ServiceTests(ProcessCase):
    def test_daemonised_it_returns_once_ready_reloads_and_survives_rotation(self):
        folder = scratch(self)
        log, pidfile, config = folder / "log", folder / "pid", folder / "games.toml"
        config.write_text('motd = "Old"\nstate-dir = "state"')
        command = [*TWISTD, "--pidfile=pid", "--logfile=log", "twistedgames", *QUIET, "--port=0"]
        launcher = Process(self, [*command, "--config=games.toml"], cwd=folder)
        self.assertEqual((launcher.wait(), launcher.output), (0, ""))
        pid = int(pidfile.read_text())
        self.addCleanup(lambda: pidfile.exists() and os.kill(pid, signal.SIGKILL))
        port = int(re.search(r"daemon\.ready .*? port=(\d+)", log.read_text())[1])

        rotated = log.rename(folder / "log.1")
        self.assertEqual(Socket(self, port).hello("Ada")["motd"], "Old")
        config.write_text('motd = "New"\nstate-dir = "state"')
        os.kill(pid, signal.SIGHUP)
        eventually(lambda: log.exists() and "config.reloaded" in log.read_text())
        self.assertEqual(Socket(self, port).hello("Bo")["motd"], "New")
        os.kill(pid, signal.SIGUSR1)
        os.kill(pid, signal.SIGTERM)
        eventually(lambda: not pidfile.exists())
        events = re.findall(r"^\S+ \S+ (\S+)", rotated.read_text(), re.MULTILINE)
        self.assertEqual(events, ["store.opened", "daemon.ready", "player.connected"])
        self.assertTrue(log.read_text().endswith("daemon.stopped\n"))

    @skipUnless(sys.platform == "linux", "systemd")
    def test_under_twist_it_takes_systemds_socket_and_reports_to_systemd(self):
        folder = scratch(self)
        manager = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.addCleanup(manager.close)
        manager.bind(str(folder / "notify"))
        manager.settimeout(PATIENCE)
        script = f"""
import socket, sys
held = socket.create_server(("127.0.0.2", 0))
assert held.fileno() == 3
held.set_inheritable(True)
from twisted.application.twist._twist import Twist
Twist.main(["twist", "twistedgames", f"--port={{held.getsockname()[1]}}", *{QUIET}])"""
        env = {
            "NOTIFY_SOCKET": str(folder / "notify"),
            "WATCHDOG_USEC": "300000",
            "STATE_DIRECTORY": str(folder),
        }
        daemon = Process(self, [sys.executable, "-c", script], env=env)
        said = [manager.recv(100) for _ in range(3)]
        self.assertEqual(said, [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"])
        port = int(daemon.wait_for(r'"event":"daemon.ready".*?"port":(\d+)')[1])
        with socket.create_connection(("127.0.0.2", port)) as ada:
            ada.sendall(b'{"type":"hello","protocol":1,"name":"Ada"}\n')
            daemon.wait_for("player.connected")
        daemon.wait_for(r'"port.exposed".*"address":"127.0.0.2","interface":"127.0.0.1"')
        daemon.process.terminate()
        eventually(lambda: manager.recv(100) == b"STOPPING=1")
        daemon.wait_for("daemon.stopped")

    def test_out_of_descriptors_it_refuses_newcomers_and_a_match_goes_on(self):
        limited = after("import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (60, 80))")
        daemon = Daemon(self, twistd=limited)
        daemon.wait_for("daemon.few_descriptors connections=30")
        ada = Socket(self, daemon.port)
        key = ada.hello("Ada")["key"]
        ada.send("create", game="tictactoe")
        ada.until("room")
        crowd = [Socket(self, daemon.port) for _ in range(100)]
        self.assertEqual(crowd[29].receive()["code"], "server_full")
        with contextlib.suppress(ConnectionError):
            crowd[-1].receive()
        # The bot thinks in a new process, which needs descriptors of its own.
        ada.send("add_bot")
        ada.send("ready")
        while (state := ada.until("state"))["step"] < 2:
            if state["ask"] is not None:
                free = state["view"]["board"][0].index(None)
                ada.send("act", ask=state["ask"], action={"row": 0, "col": free})
        ada.close()
        daemon.wait_for("player.disconnected")
        self.assertIsNotNone(Socket(self, daemon.port).hello("Ada", key=key)["room"])
        self.assertNotIn("#error", daemon.output)

    def test_endpoints_a_unix_socket_and_a_proxys_header(self):
        path = scratch(self) / "play"
        proxied = "haproxy:tcp:0"
        daemon = Daemon(self, "--listen", f"unix:{path}", "--listen", proxied, "--proxy=127.0.0.1")
        with socket.socket(socket.AF_UNIX) as local:
            local.connect(str(path))
            local.sendall(b'{"type":"hello","protocol":1,"name":"Ada"}\n')
            daemon.wait_for('name="Ada" address=local transport=unix')
        proxy = Socket(self, int(re.search(r'listen=".*?, 127.0.0.1:(\d+)', daemon.ready_line)[1]))
        proxy.socket.sendall(b"PROXY TCP4 203.0.113.9 127.0.0.1 1 2\r\n")
        proxy.hello("Bo")
        daemon.wait_for('name="Bo" address=203.0.113.9')
        daemon.stop()
        self.assertFalse(path.exists())


class TlsTests(ProcessCase):
    def test_clients_check_the_certificate_which_a_reload_renews(self):
        folder = scratch(self)
        served = folder / "served.pem"
        first, second = (write_certificate(folder / name) for name in ("1.pem", "2.pem"))
        served.write_bytes(first.read_bytes())
        daemon = Daemon(self, "--tls-certificate", served, "--tls-port=0", "--web-tls-port=0")
        port, web_port = map(int, re.findall(r"tls_port=(\d+)", daemon.ready_line))

        def bot(authority):
            command = [*CLI, "bot", "nimmt", "--server", f"tls://127.0.0.1:{port}"]
            return Process(self, command, env={"TWISTEDGAMES_CA": str(authority)})

        trusting, doubting = bot(first), bot(second)
        trusting.wait_for("Seated")
        doubting.wait_for("certificate has expired or is not trusted")
        self.assertEqual(daemon.output.count("player.connected"), 1)

        served.write_bytes(second.read_bytes())
        self.assertEqual(self.run_cli("admin", "--state-dir", daemon.state_dir, "reload")[0], 0)
        https = HTTPSHandler(context=ssl.create_default_context(cafile=second))
        browser = build_opener(ProxyHandler({}), https)
        with browser.open(f"https://127.0.0.1:{web_port}/healthz", timeout=PATIENCE) as response:
            self.assertEqual(response.read(), b"ok\n")
