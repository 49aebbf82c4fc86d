"""Room codes, which are read aloud and shown on projectors."""

import re
from random import Random

# No two of these look or sound alike, and none is a vowel or passes for one.
ALPHABET = "CFGHJKMPQRTWXY2679"
LENGTH = 4

_AS_READ = str.maketrans("CQ679", "KKGTG")
# Slurs, crude words and hate symbols, as they are spelt without vowels.
_RUDE = re.compile(
    r"(.)\1\1|KK|XX|HH|F[KXGP]|[TMG]F|GH?Y|KYK|PRK|TW?T|KRP|KM|JRK|JW|WH?R|[PH]MP|PP|FRT|WP|RP|JP"
)


def new_code(entropy: Random) -> str:
    while not is_decent(code := "".join(entropy.choices(ALPHABET, k=LENGTH))):
        pass
    return code


def is_decent(code: str) -> bool:
    return "69" not in code and not _RUDE.search(code.translate(_AS_READ))


def as_code(typed: str) -> str:
    return "".join(typed.split()).upper()


def tournament_of(code: str) -> str | None:
    """A tournament's rooms have its code, and then a number."""
    return code[:LENGTH] if len(code) > LENGTH else None
