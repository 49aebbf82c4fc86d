"""The fuzzer's targets on seeded mutations of their seeds, which needs no atheris."""

from random import Random

from twisted.trial.unittest import SynchronousTestCase

from tests.fuzz.targets import TARGETS

RUNS = 40
TROUBLE = [b"\xff", b"\0", b"\n", b'"', b"[" * 2000, b"9" * 400, b"\\ud800", b"-", b"\x91" * 1100]


def mutate(seed, random):
    data = bytearray(seed)
    for _ in range(random.randint(1, 3)):
        at = random.randint(0, len(data))
        data[at : at + random.randint(0, 2)] = random.choice([random.randbytes(1), *TROUBLE, b""])
    return bytes(data)


class TargetTests(SynchronousTestCase):
    def test_no_mutation_finds_a_fault(self):
        for name, (function, seeds) in TARGETS.items():
            random = Random(name)
            for data in (*seeds, *(mutate(random.choice(seeds), random) for _ in range(RUNS))):
                try:
                    function(data)
                except Exception as error:
                    error.add_note(f"The target {name} was given {data!r}")
                    raise
