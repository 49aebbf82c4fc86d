"""`python -m twistedgames.testing.simulation`: many seeds, or one with its whole trace."""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from twistedgames.testing.simulation import Simulation, Violation
from twistedgames.testing.simulation.cluster import ClusterSimulation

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
    parser.add_argument("--cluster", action="store_true", help="run 2 to 4 nodes")
    options = parser.parse_args(arguments)
    kind = ClusterSimulation if options.cluster else Simulation
    if options.trace is not None:
        return _trace(kind, options.trace)
    if options.seeds < 1 or (options.jobs is not None and options.jobs < 1):
        parser.error("--seeds and --jobs take a number from 1")
    return _batch(kind, range(options.first, options.first + options.seeds), options.jobs)


def _trace(kind: type[Simulation], seed: int) -> int:
    simulation = kind(seed)
    complaint = _complaint(simulation)
    print(*simulation.verdict.trace, sep="\n")
    print(complaint or f"seed {seed} passes", f"(trace {simulation.verdict.fingerprint})")
    return int(complaint is not None)


def _batch(kind: type[Simulation], seeds: range, jobs: int | None) -> int:
    counts: Counter[str] = Counter()
    failed, command = 0, COMMAND + " --cluster" * (kind is ClusterSimulation)
    with ProcessPoolExecutor(jobs) as pool:
        runs = pool.map(partial(attempt, kind), seeds)
        for seed, (complaint, counted) in zip(seeds, runs, strict=True):
            counts += counted
            if complaint is not None:
                failed += 1
                print(f"{complaint}\n  To see it: {command} --trace {seed}", flush=True)
    totals = ", ".join(f"{counts[event]:,} {words}" for event, words in _SUMMARY.items())
    print(f"{len(seeds) - failed} of {len(seeds)} seeds passed: {totals}.")
    return int(failed > 0)


def attempt(kind: type[Simulation], seed: int) -> tuple[str | None, Counter[str]]:
    simulation = kind(seed)
    return _complaint(simulation), simulation.verdict.counts


def _complaint(simulation: Simulation) -> str | None:
    try:
        simulation.run()
    except Violation as violation:
        return str(violation)
    return None
