"""Programs and commands that were written for a release keep working. Never change a record."""

import inspect
import json
from inspect import Parameter

from twisted.trial.unittest import SynchronousTestCase

from tests.released.surface import RECORDS, surface


def parameters(text):
    return list(inspect.signature(eval(f"lambda {text[1:-1]}: None")).parameters.values())


def breaks(then, now):
    """Whether some call that fitted the parameters `then` fails `now`, or means something else."""
    old, new = parameters(then), parameters(now)
    by_name = {each.name: each for each in new}
    for place, was in enumerate(old):
        if was.kind is Parameter.KEYWORD_ONLY:
            kept = by_name.get(was.name)
        else:
            kept = new[place] if place < len(new) else None
        if kept is None or not stands_for(kept, was):
            return True
        by_name.pop(kept.name, None)
    gathering = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
    return any(
        each.default is each.empty and each.kind not in gathering for each in by_name.values()
    )


def stands_for(new, old):
    named = old.kind in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
    one = named or old.kind is Parameter.POSITIONAL_ONLY
    return (
        (new.kind is old.kind or (one and new.kind is Parameter.POSITIONAL_OR_KEYWORD))
        and (new.name == old.name or not named)
        and (old.default is old.empty or new.default == old.default)
    )


def broken(then, now):
    gone = [f"{name} is gone" for name in then if name not in now]
    return gone + [
        f"{name}{was} is now {name}{now[name] or ', which cannot be called'}"
        for name, was in then.items()
        if was and name in now and (not now[name] or breaks(was, now[name]))
    ]


class SurfaceTests(SynchronousTestCase):
    def test_every_release_is_still_served(self):
        now, records = surface(), sorted(RECORDS.glob("*.json"))
        self.assertTrue(records)
        for record in records:
            self.assertEqual(broken(json.loads(record.read_text()), now), [], record.name)

    def test_additions_are_allowed(self):
        for then, now in [
            ("(a)", "(a, b=1, *more, c=2, **rest)"),
            ("(a)", "(a=1)"),
            ("(a, /)", "(b)"),
            ("(*, a, b=1)", "(*, b=1, c=2, a)"),
            ("(*, a=1)", "(a=1)"),
        ]:
            self.assertEqual(broken({"f": then}, {"f": now, "g": None}), [])

    def test_other_changes_are_not(self):
        self.assertEqual(broken({"f": None}, {"g": None}), ["f is gone"])
        for then, now in [
            ("()", None),
            ("(a, b)", "(a)"),
            ("(a, b)", "(b, a)"),
            ("(a)", "(b)"),
            ("(a)", "(a, b)"),
            ("(a)", "(a, *, b)"),
            ("(a)", "(*, a)"),
            ("(a)", "(a, /)"),
            ("(a=1)", "(a)"),
            ("(a=1)", "(a=2)"),
            ("(a, b=1)", "(a, c=1, b=1)"),
            ("(*, a=1)", "(*, b=1)"),
            ("(*more)", "(more=1)"),
        ]:
            self.assertTrue(broken({"f": then}, {"f": now}), (then, now))
