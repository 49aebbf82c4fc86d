"""Fuzz one parser with atheris (`pip install atheris`).

python -m tests.fuzz TARGET [-max_total_time=SECONDS] [FILE_OF_AN_EARLIER_FAULT]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["twistedgames", "tomllib"]):
    from tests.fuzz.targets import TARGETS

program, name, *flags = [*sys.argv, ""][: max(2, len(sys.argv))]
if name not in TARGETS:
    raise SystemExit(f"{__doc__}\nTARGET is one of: {', '.join(TARGETS)}")
function, seeds = TARGETS[name]
with TemporaryDirectory() as corpus:
    for number, seed in enumerate(seeds):
        Path(corpus, str(number)).write_bytes(seed)
    inputs = [corpus] if all(flag.startswith("-") for flag in flags) else []
    atheris.Setup([program, "-max_total_time=60", "-timeout=30", *flags, *inputs], function)
    atheris.Fuzz()
