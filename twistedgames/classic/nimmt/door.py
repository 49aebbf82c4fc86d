"""One connection to the cards door. Its first message says whether it is a person or a bot."""

from collections.abc import Iterator

from twistedgames.classic.codecs import nimmt as words
from twistedgames.classic.nimmt import text
from twistedgames.classic.nimmt.bot import ClassicBot
from twistedgames.classic.nimmt.person import Person
from twistedgames.classic.nimmt.printer import Printer
from twistedgames.classic.nimmt.table_queue import TableQueue
from twistedgames.classic.tcp import TcpDoor
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.transports.stream import Acceptor
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import AnyReply, Error

# A bot would answer a prompt with a letter from it. But a bot has given its name by now.
PROMPT_SECONDS = 1
# At the end of its input the classic client sends junk without end, and can never play again.
TYPED_BYTES_PER_SECOND = 2048
TYPED_BURST = 16 * 1024
MAX_LINES_A_READ = 16

_PROMPT = "prompt"


class NimmtDoor(TcpDoor):
    door = "nimmt"

    def __init__(
        self, server: Acceptor, bot_numbers: Iterator[int], queue: TableQueue, server_name: str
    ) -> None:
        super().__init__(server)
        self._bot_numbers = bot_numbers
        self._queue, self._server_name = queue, server_name
        self._typed = RateLimit()
        self._player: Person | ClassicBot | None = None

    def opened(self) -> None:
        self._printer = Printer(self.link, self.transport, self.clock)
        prompt = text.ask_name(self._server_name)
        self.link.timers.start(_PROMPT, PROMPT_SECONDS, lambda: self._printer.print(prompt))

    def received(self, data: bytes) -> None:
        if self._typed.spend(self.clock.seconds(), TYPED_BYTES_PER_SECOND, TYPED_BURST, len(data)):
            if not isinstance(self._player, ClassicBot):
                self._printer.print(text.FLOOD)
            self.link.end("it flooded the door")
        elif isinstance(self._player, ClassicBot):
            self._player.answered(data)
        else:
            for line in words.read_lines(data)[:MAX_LINES_A_READ]:
                if self._player is None:
                    self._named(line)
                elif isinstance(self._player, Person):
                    self._player.typed(line)

    def heard(self, reply: AnyReply) -> None:
        if self._player is not None:
            if not self._queue.heard(self.link, reply):
                self._player.heard(reply)
        elif isinstance(reply, Error):
            self._printer.print(text.NO_NAME if reply.code == Code.HELLO_FIRST else reply.message)

    def hang_up(self) -> None:
        self._queue.forget(self.link)
        self._printer.flush()
        super().hang_up()

    def _named(self, name: str) -> None:
        self.link.timers.cancel(_PROMPT)
        if words.is_bot(name):
            self._player = ClassicBot(self.link, self.transport)
            self.link.hello(f"Classic bot {next(self._bot_numbers)}", bot=True)
        else:
            self._player = Person(self.link, self._printer, self.clock, words.shorten(name))
