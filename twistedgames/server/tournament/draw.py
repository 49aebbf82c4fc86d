"""Who meets whom. Entrants are known here by their seed, from 0 for the best."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, permutations
from math import ceil
from operator import add
from typing import NamedTuple, TypeAlias

from attrs import frozen


class Finisher(NamedTuple):
    match: int
    place: int
    """From 1."""


Source: TypeAlias = int | Finisher


@frozen
class Fixture:
    number: int
    """From 1. A fixture comes after those that feed it."""
    round: int
    sources: tuple[Source, ...]
    advance: int = 0
    """How many go on. None do from a league's match, or from the last of a knockout."""
    third_place: bool = False


@lru_cache(32)
def knockout(entrants: int, seats: range, third_place: bool) -> list[Fixture]:
    """`seats` is how many may sit at a table. A fixture with too few for that is a bye."""
    if seats[-1] == 2:
        return _bracket(entrants, third_place)
    fixtures: list[Fixture] = []
    field: list[Source] = list(range(entrants))
    for round_ in count(1):
        if len(field) <= seats[-1]:
            break
        byes, tables = _share_out(field, seats)
        advancing = _how_many_advance(tables, len(byes), seats[0])
        first = len(fixtures) + 1
        for table, advance in [*(([bye], 1) for bye in byes), *zip(tables, advancing, strict=True)]:
            fixtures.append(Fixture(len(fixtures) + 1, round_, tuple(table), advance))
        drawn = fixtures[first - 1 :]
        finishers = [Finisher(each.number, n + 1) for each in drawn for n in range(each.advance)]
        finishers.sort(key=lambda finisher: finisher.place)
        field = [*finishers]
    return [*fixtures, Fixture(len(fixtures) + 1, round_, tuple(field))]


@lru_cache(32)
def league(entrants: int, seats: range, rounds: int | None) -> list[Fixture]:
    """With two seats, all play all. At larger tables the company changes from round to round."""
    by_round = _all_play_all(entrants) if seats[-1] == 2 else _mixed_tables(entrants, seats)
    if rounds is None:
        rounds = entrants if seats[-1] == 2 else max(3, ceil((entrants - 1) / (seats[-1] - 1)))
    numbers = count(1)
    return [
        Fixture(next(numbers), round_, tuple(table))
        for round_, tables in zip(range(1, rounds + 1), by_round, strict=False)
        for table in tables
    ]


def _bracket(entrants: int, third_place: bool) -> list[Fixture]:
    """The best seeds get the byes, and meet each other as late as can be."""
    order = [0]
    while len(order) < entrants:
        order = [seed for each in order for seed in (each, 2 * len(order) - 1 - each)]
    field: list[Source | None] = [seed if seed < entrants else None for seed in order]
    fixtures: list[Fixture] = []
    for round_ in range(1, len(order).bit_length()):
        pairs, last = zip(field[::2], field[1::2], strict=True), len(field) == 2
        if last and third_place and entrants >= 4:
            losers = tuple(Finisher(semi.number, 2) for semi in fixtures[-2:])
            fixtures.append(Fixture(len(fixtures) + 1, round_, losers, third_place=True))
        field = []
        for pair in pairs:
            sources = tuple(source for source in pair if source is not None)
            fixtures.append(Fixture(len(fixtures) + 1, round_, sources, int(not last)))
            field.append(Finisher(len(fixtures), 1))
    return fixtures


def _share_out(field: Sequence[Source], seats: range) -> tuple[list[Source], list[list[Source]]]:
    """Those at the front for whom no table can be made, and tables of even size and strength."""
    tables: list[list[Source]] = [
        [] for _ in range(min(ceil(len(field) / seats[-1]), len(field) // seats[0]))
    ]
    left_out = max(0, len(field) - len(tables) * seats[-1])
    for n, source in enumerate(field[left_out:]):
        lap, place = divmod(n, len(tables))
        tables[-1 - place if lap % 2 else place].append(source)
    return list(field[:left_out]), tables


def _how_many_advance(tables: Sequence[Sequence[Source]], byes: int, least: int) -> list[int]:
    """Half of each table, rounded up, or more if the next round would otherwise have too few."""
    advancing = [ceil(len(table) / 2) for table in tables]
    while byes + sum(advancing) < least:
        advancing[advancing.index(min(advancing))] += 1
    return advancing


def _all_play_all(entrants: int) -> Iterator[list[list[Source]]]:
    """The circle method. With an odd number, one sits out each round."""
    circle = list(range(entrants + entrants % 2))
    for round_ in range(len(circle) - 1):
        pairs = [[circle[n], circle[-1 - n]] for n in range(len(circle) // 2)]
        if round_ % 2:
            pairs[0].reverse()
        yield [[*pair] for pair in pairs if max(pair) < entrants]
        circle.insert(1, circle.pop())


def _mixed_tables(entrants: int, seats: range) -> Iterator[list[list[Source]]]:
    met = [[0] * entrants for _ in range(entrants)]
    order = list(range(entrants))
    while True:
        left_out, sizes = _share_out(order, seats)
        waiting, tables = order[len(left_out) :], []
        for size in map(len, sizes):
            table: list[int] = []
            meetings = [0] * entrants
            while len(table) < size:
                stranger = min(waiting, key=meetings.__getitem__)
                waiting.remove(stranger)
                table.append(stranger)
                meetings = list(map(add, meetings, met[stranger]))
            tables.append(table)
        _break_up_last(tables, met)
        for table in tables:
            for one, other in permutations(table, 2):
                met[one][other] += 1
        yield [[*table] for table in tables]
        # Others sit out next time, and others open the tables.
        turn = len(left_out) or 1
        order = order[turn:] + order[:turn]


def _break_up_last(tables: list[list[int]], met: Sequence[Sequence[int]]) -> None:
    """The last table is whoever was left over, who would be the same people round after round."""
    *others, last = tables
    for place in range(len(last)):
        one, most, swap = last[place], 0, None
        rest = [met[each] for each in last if each != one]
        known_here = [*map(sum, zip(*rest, strict=True))]
        for table in others if known_here[one] else ():
            known_there = sum(map(met[one].__getitem__, table))
            for other in table:
                before = known_here[one] + sum(map(met[other].__getitem__, table))
                spared = before - known_here[other] - known_there + met[one][other]
                if spared > most:
                    most, swap = spared, (table, table.index(other))
        if swap is not None:
            table, seat = swap
            last[place], table[seat] = table[seat], one
