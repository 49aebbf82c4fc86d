"""How a game fails, in words that say what to change."""

from enum import Enum
from textwrap import fill, indent


class Check(Enum):
    API = "the rules follow the API"
    ENDS = "matches end"
    REPLAYS = "replays match, in a fresh process too"
    CHECKPOINTS = "checkpoints restore"
    PURE = "only step and the hooks change the state"
    BOTS = "bots play legally"
    WIRE = "views and actions fit the wire"
    PREDICT = "predict agrees with the rules"
    TICK = "a step fits the tick"
    SECRETS = "no secret leaks"
    SCENE = "the scene draws"


class CheckFailed(AssertionError):
    """The game breaks a promise. The message gives the seed, the step and what to change."""

    def __init__(self, check: Check, problem: str, advice: str) -> None:
        super().__init__(check, problem, advice)
        self.check = check
        self.problem = problem
        self.advice = advice
        self.where = ""
        self.again = ""

    def __str__(self) -> str:
        parts = [f"FAILED: {self.check.value}"]
        facts = {"Where": self.where, "What": self.problem, "Change": self.advice}
        for label, text in facts.items():
            if text:
                first, _, rest = text.partition("\n")
                margin = f"  {label + ':':8}"
                parts.append(fill(first, 96, initial_indent=margin, subsequent_indent=" " * 10))
                parts += [indent(rest.rstrip(), " " * 10)] if rest else []
        return "\n".join(parts + [f"  Again:  {self.again}"] * bool(self.again))
