"""What msgspec says of a bad option or action, as a sentence for a player."""

import re
from collections.abc import Mapping

from twistedgames.wire.errors import Code, Refusal

_WORDS = re.compile(r"[a-z]{2,}(_[a-z0-9]+)*")
_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a set of fields",
    "null": "empty",
}
_WORDINGS = {
    r"Expected `\w+` <= (.*)": r"must be at most \1",
    r"Expected `\w+` >= (.*)": r"must be at least \1",
    r"Expected `\w+` < (.*)": r"must be under \1",
    r"Expected `\w+` > (.*)": r"must be over \1",
    r"Expected `\w+` that's a multiple of (.*)": r"must be a multiple of \1",
    r"Expected `str` of length <= (\d+)": r"may have at most \1 characters",
    r"Expected `str` of length >= 1": r"cannot be empty",
    r"Expected `str` of length >= (\d+)": r"needs at least \1 characters",
    r"Expected `\w+` of length <= (\d+)": r"may have at most \1 items",
    r"Expected `\w+` of (?:length >=|at least length) (\d+).*": r"needs at least \1 items",
    r"Expected `\w+` of length (\d+).*": r"needs exactly \1 items",
    r"Expected `str` matching .*": r"is not in the right form",
    r"Invalid (?:enum )?value (.*)": r"cannot be \1",
    r"Object missing required field .*": r"is missing",
    r"Number out of range": r"is too large",
}


def refuse(code: Code, error: Exception, whole: str, labels: Mapping[str, str] = {}) -> Refusal:
    """It names the field by its label, or else the `whole` thing."""
    complaint, _, path = str(error).partition(" - at `$")
    if error.__cause__ and error.__cause__.args:
        # After its sentence, an attrs validator adds the whole field, with a secret's default.
        complaint = str(error.__cause__.args[0])
    found = re.match(r"\.(\w+)", path) or re.search(r"required field `(\w+)`", complaint)
    field = found[1] if found else None
    label = labels.get(field, label_of(field)) if field else whole
    return Refusal(code, f"{label}{_in_words(complaint)}.", field=field)


def label_of(name: str) -> str:
    """Only a name in plain lower-case words is changed: `e4`, `x` and `iPhone` mean themselves."""
    return name.replace("_", " ").capitalize() if _WORDS.fullmatch(name) else name


def _in_words(complaint: str) -> str:
    for pattern, wording in _WORDINGS.items():
        if found := re.fullmatch(pattern, complaint):
            return f" {found.expand(wording)}"
    if found := re.fullmatch(r"Expected `(.*)`, got `\w+`", complaint):
        return f" must be {' or '.join(_KINDS.get(kind, kind) for kind in found[1].split(' | '))}"
    return f": {complaint.rstrip('.')}"
