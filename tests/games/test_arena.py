from random import Random

from msgspec.structs import replace
from twisted.trial.unittest import SynchronousTestCase

from tests.games.playing import finish, run, start
from twistedgames.engine.inputs import Arrival
from twistedgames.games import arena
from twistedgames.games.arena import Blob, Heading
from twistedgames.games.arena.rules import MAX_MASS, SAFE_STEPS


def rules_with(*blobs, **options):
    rules = start(arena.game, len(blobs), **{"pellets": 0, **options}).rules
    rules.blobs, rules.safe_until = dict(enumerate(blobs)), {}
    return rules


class RulesTests(SynchronousTestCase):
    def test_a_blob_moves_at_its_speed_and_stops_at_a_wall(self):
        rules = rules_with(Blob(500, 500, 16), Blob(2000, 500, 1999), Blob(3, 3999, 16))
        run(rules, 2, {0: Heading(100, 100), 1: Heading(100, 0), 2: Heading(-100, 100)})
        places = [(blob.x, blob.y) for blob in rules.blobs.values()]
        self.assertEqual(places, [(514, 514), (2010, 500), (0, 3999)])

    def test_the_heavier_by_a_quarter_eats_and_the_eaten_starts_again(self):
        for mass, story in ((124, []), (125, ["{1} eats {0}"])):
            rules = rules_with(Blob(540, 500, 100), Blob(500, 500, mass))
            self.assertEqual(run(rules, 1), story)
        self.assertEqual((rules.blobs[1].mass, rules.blobs[0].mass), (225, 16))
        self.assertEqual(rules.view(0).eaten_by, 1)
        rules.blobs[0] = replace(rules.blobs[0], x=500, y=500)
        self.assertEqual(run(rules, SAFE_STEPS - 1), [])
        self.assertEqual(run(rules, 1), story)

    def test_mass_is_capped_and_wastes_away(self):
        rules = rules_with(Blob(500, 500, 1900), Blob(510, 500, 900))
        run(rules, 1)
        self.assertEqual(rules.blobs[0].mass, MAX_MASS)
        run(rules, 19)
        self.assertEqual(rules.view(None).leaders, ((0, MAX_MASS - 10), (1, 16)))

    def test_pellets_are_eaten_replaced_and_seen_as_a_full_search_finds_them(self):
        rules, random = (
            rules_with(Blob(9, 9, 16), Blob(1200, 900, 16), size=1500, pellets=600),
            Random(1),
        )
        for step in range(300):
            if step % 30 == 0:
                headings = {n: Heading(*random.choices(range(-100, 101), k=2)) for n in (0, 1)}
            before, mass = rules.view(None).pellets, rules.blobs[0].mass
            rules.step(headings)
            own, pellets = rules.blobs[0], rules.view(None).pellets
            covered = [
                (x, y) for x, y in before if (x - own.x) ** 2 + (y - own.y) ** 2 <= 25 * mass
            ]
            self.assertEqual((len(pellets), set(covered) & set(pellets)), (600, set()))
            left, top = (own.x - 500) // 200 * 200, (own.y - 500) // 200 * 200
            near = [(x, y) for x, y in pellets if 0 <= x - left < 1200 and 0 <= y - top < 1200]
            self.assertEqual(sorted(rules.view(0).pellets), sorted(near))
        self.assertGreater(rules.blobs[1].mass, 30)

    def test_only_a_spectator_sees_those_who_are_far_away(self):
        rules = rules_with(Blob(500, 500, 16), Blob(1099, 500, 16), Blob(500, 1100, 16))
        self.assertEqual([list(rules.view(n).blobs) for n in (0, None)], [[0, 1], [0, 1, 2]])

    def test_players_are_seen_as_a_full_search_finds_them(self):
        match, random = start(arena.game, 12, size=2000, pellets=0), Random(2)
        changes = [match.tick, lambda: match.join(Arrival()), lambda: match.leave(seat)]
        for turn in range(60):
            seat = random.choice([*match.rules.blobs])
            match.hold(seat, Heading(*random.choices(range(-100, 101), k=2)))
            changes[turn % 3]()
            blobs = match.view(None).blobs
            for each, own in blobs.items():
                far = {n: max(abs(b.x - own.x), abs(b.y - own.y)) for n, b in blobs.items()}
                self.assertEqual(match.view(each).blobs, {n: blobs[n] for n in far if far[n] < 600})

    def test_people_come_and_go_and_the_heaviest_wins_the_round(self):
        match = start(arena.game, 2, seconds=10, size=1200)
        match.join(Arrival("Cy"))
        match.leave(1)
        self.assertEqual((list(match.view(None).blobs), match.view(2).players), ([0, 2], 2))
        finish(match, [None, None, "hard"])
        self.assertEqual((match.step, match.result.ranks[2]), (200, 1))
