"""The other end of the admin socket. It blocks, and needs no reactor."""

import socket
import sys
from pathlib import Path
from typing import Any

import msgspec

from twistedgames.daemon.admin import messages as m
from twistedgames.daemon.admin.messages import LOOPBACK_FILE, SOCKET_FILE, Declined

ANSWER_SECONDS = 20


def call(state_dir: Path, command: m.AnyCommand, user: str = "") -> Any:
    """The daemon's result, or `Declined`."""
    try:
        channel, token = _connect(state_dir)
        with channel, channel.makefile("rb") as lines:
            # A backup takes as long as the database is large.
            channel.settimeout(None if isinstance(command, m.Backup) else ANSWER_SECONDS)
            channel.sendall(msgspec.json.encode(m.Call(command, user, token)) + b"\n")
            answer = msgspec.json.decode(lines.readline(), type=m.Answer)
    except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError):
        hint = "give its --state-dir, which under systemd is /var/lib/twistedgames"
        raise Declined(f"no daemon is running in {state_dir}; {hint}") from None
    except PermissionError:
        raise Declined(f"only the daemon's own user may steer the one in {state_dir}") from None
    except UnicodeError:
        raise Declined("an argument is not valid text") from None
    except (OSError, msgspec.DecodeError) as error:
        cause = "it hung up" if isinstance(error, msgspec.DecodeError) else error
        raise Declined(f"the daemon in {state_dir} gave no answer: {cause}") from None
    if answer.error is not None:
        raise Declined(answer.error)
    return answer.result


def is_running(state_dir: Path) -> bool:
    try:
        _connect(state_dir)[0].close()
    except (OSError, msgspec.DecodeError):
        return False
    return True


def _connect(state_dir: Path) -> tuple[socket.socket, str]:
    if sys.platform == "win32" or not (state_dir / SOCKET_FILE).exists():
        loopback = msgspec.json.decode(
            (state_dir / LOOPBACK_FILE).read_bytes(), type=m.LoopbackPort
        )
        address = ("127.0.0.1", loopback.port)
        return socket.create_connection(address, ANSWER_SECONDS), loopback.token
    channel = socket.socket(socket.AF_UNIX)
    try:
        channel.connect(str(state_dir / SOCKET_FILE))
    except OSError:
        channel.close()
        raise
    return channel, ""
