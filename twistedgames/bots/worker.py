"""The program that thinks for bots: questions on standard input, answers on standard output.

Each is MessagePack after a four-byte length, and an empty answer says that it is ready. It ends
when its input does. Its arguments are the files of games that are not installed.
"""

import os
import signal
import sys
import time
import traceback
from pathlib import Path
from random import Random
from threading import Thread

from msgspec import Raw, Struct, msgpack

from twistedgames.catalog import Catalog
from twistedgames.engine.bot_choice import is_command

MAX_TRACEBACK = 16_000


class Question(Struct, frozen=True):
    game: str
    version: int
    level: str
    seat: int
    view: Raw


class Answer(Struct, frozen=True):
    action: Raw
    traceback: str | None = None
    command: bool = False
    """The bot returned a command in place of an action."""


def answer(catalog: Catalog, question: Question, random: Random) -> Answer:
    try:
        if (game := catalog.find(question.game, question.version)) is None:
            raise LookupError(f"version {question.version} of {question.game} is not installed")
        view = msgpack.decode(question.view, type=game.view)
        choice = game.bots[question.level](view, question.seat, random)
        return Answer(Raw(msgpack.encode(choice)), command=is_command(game, choice))
    except BaseException:
        return Answer(Raw(msgpack.encode(None)), traceback.format_exc()[-MAX_TRACEBACK:])


def _end_with(daemon: int) -> None:
    """A bot that hangs would never notice that a killed daemon's input has ended."""
    while os.getppid() == daemon:
        time.sleep(2)
    os._exit(1)


def main() -> None:
    # Ctrl+C reaches the whole process group, and is the daemon's business.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(10)
        Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    questions, answers = sys.stdin.buffer, sys.stdout.buffer
    # A game's print() must not end up among the answers.
    sys.stdout = sys.stderr
    catalog, random = Catalog.installed(files=map(Path, sys.argv[1:])), Random()
    answers.write(bytes(4))
    answers.flush()
    while length := int.from_bytes(questions.read(4)):
        question = msgpack.decode(questions.read(length), type=Question)
        reply = msgpack.encode(answer(catalog, question, random))
        answers.write(len(reply).to_bytes(4) + reply)
        answers.flush()


if __name__ == "__main__":
    main()
