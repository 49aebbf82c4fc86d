"""An exception as its author wants to see it: what, at which line of theirs, and by what path."""

import importlib
import os
import re
from pathlib import Path
from traceback import format_exception

import twisted
from msgspec import Struct

import twistedgames
from twistedgames.bots.pool import BotFailed

MAX_TEXT = 16_000
_FRAME = re.compile(r'^  File "(?P<file>.*)", line (?P<line>\d+).*\n(    .*\n)*', re.MULTILINE)
_PLUMBING = tuple(
    str(Path(module.__file__ or "").parent) + os.sep
    for module in (twistedgames, twisted, importlib)
)


class Fault(Struct, frozen=True):
    what: str
    where: str
    """Empty if no line of the game's is to blame."""
    traceback: str


def fault_of(error: BaseException) -> Fault:
    """A bot's comes from its process, as text."""
    return read(str(error) if isinstance(error, BotFailed) else "".join(format_exception(error)))


def read(traceback: str) -> Fault:
    text = traceback[-MAX_TEXT:].rstrip() + "\n"
    frames = list(_FRAME.finditer(text))
    what = text[frames[-1].end() :] if frames else text
    own = [frame for frame in frames if not _is_ours(frame["file"])]
    where = f"{Path(own[-1]['file']).name}, line {own[-1]['line']}" if own else ""
    what = re.sub(r"^twistedgames[\w.]*\.", "", what.strip())
    return Fault(what, where, "".join(frame[0] for frame in own).rstrip())


def _is_ours(file: str) -> bool:
    """The built-in games and scenes count as their author's."""
    folders = Path(file).parent.parts[-3:]
    in_a_browser = "twistedgames_clients" in folders or folders[-2:] == ("twistedgames", "engine")
    ours = file.startswith(("<", *_PLUMBING)) or in_a_browser
    return ours and not {"games", "scenes"} & set(folders[-2:])
