"""The daemon's dealings with the process that started it."""

import os
import sys
from threading import Thread
from typing import Any


def stop_with_parent(reactor: Any) -> None:
    """Stop when standard input closes, which happens however the parent ends."""

    def wait() -> None:
        while os.read(0, 4096):
            pass
        reactor.callFromThread(reactor.sigTerm)

    Thread(target=wait, name="stdin", daemon=True).start()


def exit_with_failure() -> None:
    """twistd has no way for a service to choose the exit status."""
    sys.stdout.flush()
    os._exit(1)
