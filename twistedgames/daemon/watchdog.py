"""Notices a game's hook that does not return, which would otherwise stop every room.

A thread looks at the reactor's stack twice a second. If it keeps finding the same call of a game,
it has `Stuck` raised there, and that room's failure boundary does the rest. It counts looks and not
seconds, so a process that was suspended blames no game.

C code cannot be interrupted, and may keep that thread from running too. Then `faulthandler`, which
needs no interpreter, writes the stack to a file. The next run reads that, and the room's code from
a second file, and does not resume the room.
"""

import _thread
import faulthandler
import mmap
import signal
import sys
import threading
import time
from pathlib import Path
from types import FrameType

from twisted.application.service import Service

from twistedgames.server.boundary import Stuck
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.room.time_share import Processor

LOOK_SECONDS = 0.5
# A call that has had some of the processor, but less than this, is only short of it.
STARVED_SHARE = (0.01, 0.3)
ROOM_FILE = "running-room"
STACK_FILE = "stuck-stack.txt"
_CALLERS = ("twistedgames.engine.", "twistedgames.server.", "twistedgames.wire.")
if sys.platform == "win32":
    _SIGNAL = signal.SIGABRT
else:
    _SIGNAL = signal.SIGALRM


class Watchdog(Service):
    stuck_room: str | None = None
    """Once started: the room in which the last run was stuck when it was killed."""

    def __init__(
        self, state_dir: Path, log: EventLog, limits: Limits, processor: Processor
    ) -> None:
        self._folder, self._log, self._limits, self._processor = state_dir, log, limits, processor
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="watchdog", daemon=True)
        self._overdue: FrameType | None = None

    def startService(self) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (self._folder / ROOM_FILE).open("a+b") as file:
            # Written out, since a full disk would otherwise show as a crash at the first use.
            file.write(bytes(max(0, 8 - file.tell())))
            file.flush()
            self._processor.running = memoryview(mmap.mmap(file.fileno(), 8)).cast("Q")
        self._stack = (self._folder / STACK_FILE).open("a+", encoding="utf-8", errors="replace")
        self._stack.seek(0)
        if where := _game_in(self._stack.read()):
            self.stuck_room = self._processor.room
            self._log.error("game.hung", room=self.stuck_room, where=where)
        signal.signal(_SIGNAL, self._raise)
        self._thread.start()

    def stopService(self) -> None:
        if self._thread.is_alive():
            self._stopping.set()
            self._thread.join()
            faulthandler.cancel_dump_traceback_later()
            self._stack.close()

    def _watch(self) -> None:
        call, looks, cpu = None, 0, 0.0
        while True:
            if not looks:
                self._stack.truncate(0)
                patience = self._limits.hook_seconds + 2 * LOOK_SECONDS
                faulthandler.dump_traceback_later(patience, file=self._stack)
            if self._stopping.wait(LOOK_SECONDS):
                return
            before, call = call, _game_call()
            if call is None or call is not before:
                looks, cpu = 0, time.process_time()
                continue
            looks += 1
            seconds = self._limits.hook_seconds
            starved = STARVED_SHARE[0] < (time.process_time() - cpu) / seconds < STARVED_SHARE[1]
            if looks * LOOK_SECONDS >= seconds and not starved:
                self._overdue = call
                _interrupt()

    def _raise(self, number: int, frame: FrameType | None) -> None:
        overdue, self._overdue = self._overdue, None
        # It may have returned after all.
        if overdue is not None and overdue is _game_call():
            raise Stuck(f"took over {self._limits.hook_seconds:g} s in one call")


def _interrupt() -> None:
    if sys.platform == "win32":
        _thread.interrupt_main(_SIGNAL)
    else:
        # A real signal also ends a sleep, or a wait for a lock.
        signal.pthread_kill(_main_thread(), _SIGNAL)


def _main_thread() -> int:
    return threading.main_thread().ident or 0


def _game_call() -> FrameType | None:
    """The outermost frame, on the reactor's stack, of a call that the server made to a game."""
    frame, found = sys._current_frames().get(_main_thread()), None
    while frame is not None and frame.f_back is not None:
        name, caller = (str(each.f_globals.get("__name__")) for each in (frame, frame.f_back))
        ours = name.partition(".")[0] in ("twisted", "twistedgames")
        if caller.startswith(_CALLERS) and (not ours or name.startswith("twistedgames.games.")):
            found = frame
        frame = frame.f_back
    return found


def _game_in(dump: str) -> str | None:
    """The innermost line of the thread that was in a game's hook, if one was."""
    for thread in dump.replace("\\", "/").split("\n\n"):
        lines = [line.strip() for line in thread.splitlines() if line.startswith("  File")]
        if any("/server/room/" in line or "/lobby/recovery" in line for line in lines):
            return lines[0]
    return None
