"""Each question is read, then asked. Its answer is shown, and then the standings."""

from random import Random
from typing import Annotated, Literal, TypeAlias, get_args

from attrs import Factory, define, evolve, frozen

from twistedgames.api import Answers, Ask, Illegal, Meta, Over, Player, Story, who
from twistedgames.games.quiz.questions import LETTERS, Question
from twistedgames.games.quiz.sheet import built_in
from twistedgames.games.quiz.view import TOP, Phase, QuizView, Standing

Control: TypeAlias = Literal["present", "play", "next"]
"""A presenter's screen shows the quiz to the room, and nobody waits for its answer."""

PHASES: tuple[Phase, ...] = get_args(Phase)
READING_SECONDS, STANDINGS_SECONDS, PODIUM_SECONDS, HELD_SECONDS = 3, 4, 8, 300
FULL_POINTS = 1000


@frozen
class Pick:
    choice: Annotated[int, Meta(ge=0, lt=len(LETTERS))]


@define
class Contestant:
    bot: bool
    presenting: bool = False
    score: int = 0
    gained: int = 0
    streak: int = 0
    pick: int | None = None


@define
class Quiz:
    deck: list[Question]
    seconds: int
    pause: int
    stage: int = 0
    """Counts the phases of all the questions."""
    players: dict[int, Contestant] = Factory(dict)
    picked: tuple[int, ...] = ()
    leader: int | None = 0
    """Whoever began in the first seat sets the pace, for as long as they stay."""
    skipping: bool = False

    def pending(self) -> Ask | Over:
        if self.stage == len(PHASES) * len(self.deck):
            return Over.by_score(self._scores, unranked=sorted(self.players.keys() - self._playing))
        asked = tuple(self._playing) if self._phase == "asking" else ()
        return Ask(asked, 0 if self.skipping else HELD_SECONDS if self._held else self._seconds)

    def on_join(self, seat: int, player: Player) -> None:
        self.players[seat] = Contestant(player.bot)

    def on_leave(self, seat: int) -> None:
        del self.players[seat]
        if seat == self.leader:
            self.leader = None

    def on_command(self, seat: int, control: Control, ms: int) -> None:
        if control != "next":
            self.players[seat].presenting = control == "present"
        elif self._may_advance(seat):
            self.skipping = True
        else:
            raise Illegal("Only the first seat moves on, and it must present to end a question.")

    def check(self, seat: int, action: Pick) -> None:
        if action.choice >= len(self._question.choices):
            raise Illegal(f"This question has {len(self._question.choices)} choices.")

    def step(self, actions: Answers[Pick]) -> Story:
        story = self._mark(actions) if self._phase == "asking" else None
        self.stage, self.skipping = self.stage + 1, False
        return story

    def view(self, seat: int | None) -> QuizView:
        phase, question = self._phase, self._question
        marked = phase in ("answer", "standings")
        order = sorted(self._playing, key=lambda each: -self.players[each].score)
        own = None if seat is None else self.players[seat]
        return QuizView(
            phase=phase,
            number=self._index + 1,
            total=len(self.deck),
            question=question.text,
            choices=() if phase == "reading" else question.choices,
            right=question.right if marked else None,
            picked=self.picked if marked else (),
            pick=own.pick if marked and own else None,
            presenting=own is None or own.presenting,
            may_advance=self._may_advance(seat),
            held=self._held,
            playing=len(order),
            top=tuple(self._standing(each, order) for each in order[:TOP]),
            own=self._standing(seat, order) if seat is not None and seat in order else None,
            scores=self._scores,
        )

    def disguise(self, seat: int | None, random: Random) -> None:
        """The questions to come, this one's choices and answer until shown, and others' picks."""
        for index in range(self._index + 1, len(self.deck)):
            self.deck[index] = random.choice(built_in())
        question = self._question
        if self._phase == "reading":
            self.deck[self._index] = evolve(random.choice(built_in()), text=question.text)
        elif self._phase == "asking":
            self.deck[self._index] = evolve(question, right=random.randrange(len(question.choices)))
        for other in sorted(self.players.keys() - {seat}):
            self.players[other].pick = random.randrange(len(question.choices))

    @property
    def _index(self) -> int:
        return min(self.stage // len(PHASES), len(self.deck) - 1)

    @property
    def _phase(self) -> Phase:
        """The last standings stay when the quiz is over."""
        return PHASES[min(self.stage - self._index * len(PHASES), len(PHASES) - 1)]

    @property
    def _question(self) -> Question:
        return self.deck[self._index]

    @property
    def _playing(self) -> list[int]:
        return sorted(seat for seat, player in self.players.items() if not player.presenting)

    @property
    def _scores(self) -> dict[int, int]:
        return {seat: player.score for seat, player in self.players.items()}

    @property
    def _seconds(self) -> int:
        return {
            "reading": READING_SECONDS,
            "asking": self._question.seconds or self.seconds,
            "answer": self.pause,
            "standings": STANDINGS_SECONDS if self._index + 1 < len(self.deck) else PODIUM_SECONDS,
        }[self._phase]

    @property
    def _held(self) -> bool:
        presented = self.leader is not None and self.players[self.leader].presenting
        return presented and self._phase in ("answer", "standings")

    def _may_advance(self, seat: int | None) -> bool:
        if seat is None or seat != self.leader:
            return False
        return self._phase != "asking" or self.players[seat].presenting

    def _standing(self, seat: int, order: list[int]) -> Standing:
        """Equal scores share a rank."""
        player = self.players[seat]
        ahead = next(n for n, each in enumerate(order) if self.players[each].score == player.score)
        return Standing(seat, ahead + 1, player.score, player.gained, player.streak)

    def _mark(self, actions: Answers[Pick]) -> Story:
        question, times, limit = self._question, actions.ms, 1000 * self._seconds
        for seat, player in self.players.items():
            player.pick = actions[seat].choice if seat in actions else None
            right = player.pick == question.right
            # A bot answers at once, which no person could match.
            ms = limit // 2 if player.bot else times.get(seat, 0)
            player.gained = FULL_POINTS - FULL_POINTS * ms // (2 * limit) if right else 0
            player.score += player.gained
            player.streak = player.streak + 1 if right else 0
        picks = [action.choice for action in actions.values()]
        self.picked = tuple(map(picks.count, range(len(question.choices))))
        # A story is public and can name seats, so it never quotes the host's text.
        told = f"Question {self._index + 1}: the answer is {LETTERS[question.right]}"
        if not (right_count := self.picked[question.right]):
            return [f"{told}, and nobody had it"]
        quickest = max(actions, key=lambda seat: self.players[seat].gained)
        return [f"{told}. {right_count} of {len(self._playing)} had it, {who(quickest)} first"]
