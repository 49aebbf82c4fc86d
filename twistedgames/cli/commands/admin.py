"""`twistedgames admin`: look into a daemon on this machine, and steer it."""

import getpass
import json
import os
import re
import shutil
import time
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from twistedgames.cli.admin_output import describe
from twistedgames.cli.terminal import show
from twistedgames.daemon.admin import messages as m
from twistedgames.daemon.admin.caller import call, is_running
from twistedgames.daemon.admin.messages import Declined
from twistedgames.daemon.config.settings import default_state_dir

POLL_SECONDS = 0.5
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_DURATION = re.compile(r"(\d{1,5}(?:\.\d+)?) *([smhdw]|(?:second|min|minute|hour|day|week)s?)")
_WHO = "a player's number or name, an address, or a network such as 203.0.113.0/24"


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(state_dir=None, json=False)
    _add_common(parser)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def add(kind: type[m.Command], summary: str) -> ArgumentParser:
        command = commands.add_parser(kind.__name__.lower(), help=summary, description=summary)
        command.set_defaults(kind=kind)
        _add_common(command)
        return command

    add(m.Status, "show the daemon's health and how busy it is")
    add(m.Nodes, "list the nodes of the cluster, and their load")
    add(m.Rooms, "list the rooms, private ones too")
    add(m.Players, "list who is connected or holds a seat")
    kick = add(m.Kick, "take someone out of their room and disconnect them")
    ban = add(m.Ban, "kick someone and keep them out")
    for command in (kick, ban):
        command.add_argument("who", metavar="WHO", help=_WHO)
        command.add_argument("--reason", default="", help="they see this")
    ban.add_argument(
        "--for", dest="seconds", type=_duration, metavar="TIME", help="such as 90m, 2h or 7d"
    )
    ban.add_argument("--address", action="store_true", help="ban the player's address too")
    add(m.Unban, "lift a ban").add_argument("who", metavar="WHO", help="as `bans` lists it")
    add(m.Bans, "list the bans in force")
    say = add(m.Say, "show everyone a notice until they have read it")
    say.add_argument("text", metavar="TEXT", nargs="+")
    say.add_argument("--room", metavar="CODE", help="only this room")
    close = add(m.Close, "close a room or a tournament; a match in it has no result")
    close.add_argument("room", metavar="CODE")
    season = add(m.Season, "start a new season: leaderboards begin afresh, and the old ones stay")
    season.add_argument("name", metavar="NAME", nargs="+")
    rename = add(m.Rename, "give a player a name that they cannot change, in the records too")
    hide = add(m.Hide, "take a player off the leaderboards, and their name out of the history")
    transfer = add(m.Transfer, "make a code by which a player gets their identity back")
    for command in (rename, hide, transfer):
        command.add_argument("who", metavar="WHO", help="a player's number or name")
    rename.add_argument("name", metavar="NAME", nargs="*")
    rename.add_argument("--undo", action="store_true", help="let them choose their name again")
    hide.add_argument("--undo", action="store_true", help="show them again")
    drain = add(m.Drain, "start no more matches; let them finish, or hand them to other nodes")
    how = drain.add_mutually_exclusive_group()
    how.add_argument("--wait", action="store_true", help="return when the last has finished")
    how.add_argument("--off", action="store_true", help="let matches start again")
    add(m.Backup, "copy the database, while people play").add_argument(
        "file", metavar="FILE", type=Path, nargs="?", help="default: in the state directory"
    )
    add(m.Reload, "read the config file again and reopen the log, as SIGHUP does")


def run(options: Namespace) -> int:
    for words in vars(options).keys() & {"text", "name"}:
        setattr(options, words, " ".join(getattr(options, words)))
    command = options.kind(*(getattr(options, name) for name in options.kind.__struct_fields__))
    try:
        result = _carry_out(command, options)
    except Declined as declined:
        raise SystemExit(f"twistedgames: {declined}") from None
    except KeyboardInterrupt:
        return 130
    show(json.dumps(result) if options.json else describe(command, result))
    return 0


def _carry_out(command: m.AnyCommand, options: Namespace) -> Any:
    state_dir = (options.state_dir or _find_state_dir()).expanduser()
    if isinstance(command, m.Backup) and options.file is not None:
        return _back_up(state_dir, options.file.expanduser())
    result = call(state_dir, command, _user())
    while isinstance(command, m.Drain) and options.wait and result["matches"]:
        time.sleep(POLL_SECONDS)
        status = call(state_dir, m.Status())
        if not status["draining"]:
            raise Declined("the drain was called off")
        result["matches"] = status["matches"]
    return result


def _find_state_dir() -> Path:
    """The usual one, unless the only daemon that runs is hosted by a pygame window."""
    usual, windows = default_state_dir(), user_data_path("twistedgames-play", appauthor=False)
    hosted = list(filter(is_running, sorted(windows.glob("*-server"))))
    if not hosted or is_running(usual):
        return usual
    if len(hosted) > 1:
        raise Declined(f"give --state-dir, since windows host in {', '.join(map(str, hosted))}")
    return hosted[0]


def _back_up(state_dir: Path, wanted: Path) -> Any:
    """The copy is moved with the caller's rights, which reach further than the daemon's."""
    if wanted.is_file():
        raise Declined(f"{wanted} exists already")
    if not wanted.absolute().parent.is_dir():
        raise Declined(f"there is no directory {wanted.parent}")
    result = call(state_dir, m.Backup(), _user())
    try:
        return {**result, "file": str(Path(shutil.move(result["file"], wanted)).absolute())}
    except OSError as error:
        kept = f"the backup is at {result['file']}"
        raise Declined(f"cannot write {wanted}: {error.strerror}; {kept}") from None


def _add_common(parser: ArgumentParser) -> None:
    """They may come before the command or after it."""
    parser.add_argument(
        "--state-dir", type=Path, default=SUPPRESS, metavar="DIR", help="as given to the daemon"
    )
    parser.add_argument("--json", action="store_true", default=SUPPRESS, help="print JSON")


def _duration(text: str) -> float:
    found = _DURATION.fullmatch(text.strip().lower())
    if not found or not float(found[1]):
        raise ArgumentTypeError(f"{text!r} is not a time such as 30s, 90m, 2h, 7d or 4w")
    return float(found[1]) * _UNITS[found[2][0]]


def _user() -> str:
    with suppress(OSError, KeyError):
        return os.environ.get("SUDO_USER") or getpass.getuser()
    return ""
