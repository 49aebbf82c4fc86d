"""`python -m twistedgames.testing.simulation`: many seeds, or one with its whole trace."""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor

from twistedgames.testing.simulation import Simulation, Violation

COMMAND = "python -m twistedgames.testing.simulation"
_SUMMARY = {
    "match.over": "matches finished",
    "match.recovered": "matches recovered",
    "fault.crash": "daemons ended",
    "store.failed": "store failures",
    "told": "messages checked",
}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(prog=COMMAND, description="Run the server under seeded faults.")
    parser.add_argument("--seeds", type=int, default=100, help="how many (default: 100)")
    parser.add_argument("--first", type=int, default=0, help="the first seed (default: 0)")
    parser.add_argument("--jobs", type=int, help="processes (default: one for each core)")
    parser.add_argument("--trace", type=int, metavar="SEED", help="print all that one seed does")
    options = parser.parse_args(arguments)
    if options.trace is not None:
        return _trace(options.trace)
    if options.seeds < 1 or (options.jobs is not None and options.jobs < 1):
        parser.error("--seeds and --jobs take a number from 1")
    return _batch(range(options.first, options.first + options.seeds), options.jobs)


def _trace(seed: int) -> int:
    simulation = Simulation(seed)
    complaint = _complaint(simulation)
    print(*simulation.verdict.trace, sep="\n")
    print(complaint or f"seed {seed} passes", f"(trace {simulation.verdict.fingerprint})")
    return int(complaint is not None)


def _batch(seeds: range, jobs: int | None) -> int:
    counts: Counter[str] = Counter()
    failed = 0
    with ProcessPoolExecutor(jobs) as pool:
        for seed, (complaint, counted) in zip(seeds, pool.map(attempt, seeds), strict=True):
            counts += counted
            if complaint is not None:
                failed += 1
                print(f"{complaint}\n  To see it: {COMMAND} --trace {seed}", flush=True)
    totals = ", ".join(f"{counts[kind]:,} {words}" for kind, words in _SUMMARY.items())
    print(f"{len(seeds) - failed} of {len(seeds)} seeds passed: {totals}.")
    return int(failed > 0)


def attempt(seed: int) -> tuple[str | None, Counter[str]]:
    simulation = Simulation(seed)
    return _complaint(simulation), simulation.verdict.counts


def _complaint(simulation: Simulation) -> str | None:
    try:
        simulation.run()
    except Violation as violation:
        return str(violation)
    return None
