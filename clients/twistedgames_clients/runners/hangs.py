"""Ends a scene's call that does not return, which would otherwise freeze the window."""

import _thread
import signal
import sys
import threading
from collections.abc import Callable
from types import FrameType

SECONDS = 10
_LOOKS = 20
# One that every system has, and that neither Twisted nor SDL handles. It is only simulated.
_SIGNAL = signal.SIGABRT


class HangWatch:
    """A thread that raises TimeoutError in the main one, if that stays in one of these functions.

    It counts looks and not seconds, so a machine that has slept blames no scene.
    """

    def __init__(self, *boundaries: Callable[..., object], seconds: float) -> None:
        self._codes = {boundary.__code__ for boundary in boundaries}
        self._seconds = seconds
        self._stopping = threading.Event()
        self._overdue: FrameType | None = None

    def start(self) -> None:
        self._before = signal.signal(_SIGNAL, self._raise)
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()
        signal.signal(_SIGNAL, self._before)

    def _watch(self) -> None:
        call, looks = None, 0
        while not self._stopping.wait(self._seconds / _LOOKS):
            before, call = call, self._call()
            looks = looks + 1 if call is not None and call is before else 0
            if looks == _LOOKS:
                self._overdue = call
                _thread.interrupt_main(_SIGNAL)

    def _raise(self, number: int, frame: FrameType | None) -> None:
        # It may have returned after all.
        if self._overdue is self._call() is not None:
            raise TimeoutError(f"it took over {self._seconds:g} seconds in one call")

    def _call(self) -> FrameType | None:
        frame = sys._current_frames().get(threading.main_thread().ident or 0)
        while frame is not None and frame.f_code not in self._codes:
            frame = frame.f_back
        return frame
