"""What every store must do. Mix `StoreContract` into a trial `TestCase` that has `make_store`."""

from attrs import evolve
from msgspec.structs import replace

from twistedgames.server.ports.archive import Ban, Pruned, Retention
from twistedgames.server.ports.identities import FURTHER_KEYS, Alias, Identity
from twistedgames.server.ports.store import (
    NOBODY,
    NewMatch,
    Outcome,
    SavedPage,
    SavedProfile,
    SavedRoom,
    SavedSeat,
)
from twistedgames.wire.replies import Entrant, Result, Season, TournamentInfo

DAY = 24 * 3600
RULE = Retention(
    journal_seconds=30 * DAY,
    journal_bytes=1e9,
    unused_identity_seconds=7 * DAY,
    identity_seconds=365 * DAY,
)
HOUSE_BOT = SavedSeat("Easy bot", None, "easy", True, True)


def outcome_of(room, ranks, scores=None, forfeits=()):
    scores = scores or [0] * len(ranks)
    results = [
        Result(n, seat.name, ranks[n], scores[n], n in forfeits)
        for n, seat in enumerate(room.seats)
    ]
    return Outcome(results, 9, 1.5)


class StoreHelpers:
    async def make_store(self, now):
        """An empty store, open, that tells the time by `now()`. It cleans up after itself."""
        raise NotImplementedError

    async def setUp(self):
        self.now = 1_800_000_000.0
        self.store = await self.make_store(lambda: self.now)
        self.opened = 0

    async def seat(self, name, *, bot=False):
        return SavedSeat(name, await self.store.add_player(name.encode(), name), None, bot, True)

    async def begin(self, *seats, game="pong", cooperative=False):
        self.opened += 1
        room = SavedRoom(f"R{self.opened}", game, {"points": 5}, False, False, list(seats))
        await self.store.claim_room(room)
        seed = self.opened.to_bytes(16)
        return room, await self.store.open_match(room, NewMatch(3, cooperative, seed))

    async def play(self, seats, ranks, scores=None, forfeits=(), page=b"last", **about):
        room, number = await self.begin(*seats, **about)
        outcome = outcome_of(room, ranks, scores, forfeits)
        await self.store.close_match(room, number, SavedPage(0, page), outcome)
        return number

    async def history(self, viewer=NOBODY, mine=False, game=None, before=None, limit=99):
        return await self.store.history(viewer, mine=mine, game=game, before=before, limit=limit)

    async def board(self, game="pong", viewer=NOBODY, limit=99):
        return await self.store.leaderboard(viewer, game, limit)

    async def values(self, game="pong"):
        return {standing.name: standing.value for standing in await self.board(game)}

    async def prune(self, rule=RULE):
        pages = identities = 0
        while (batch := await self.store.prune(rule)) != Pruned():
            pages, identities = pages + batch.pages, identities + batch.identities
        return Pruned(pages, identities)


class _Rooms(StoreHelpers):
    async def test_a_key_finds_its_player_and_adding_twice_makes_one(self):
        ada = await self.store.add_player(b"\0\xff", "Ada'; --")
        self.assertEqual(await self.store.add_player(b"\0\xff", "Ada"), ada)
        self.assertNotEqual(await self.store.add_player(b"other", "Ada"), ada)
        self.assertEqual(await self.store.find_player(b"\0\xff", "艾达"), ada)
        self.assertIsNone(await self.store.find_player(b"unknown", "Ada"))
        self.assertEqual(await self.store.identities([b"x", b"\0"]), [Identity(b"\0\xff", "艾达")])
        self.assertEqual(await self.store.identities([]), [])

    async def test_a_code_is_claimed_once_and_is_free_after_a_drop(self):
        first = SavedRoom("KXQ7", "pong", {}, False, False)
        self.assertTrue(await self.store.claim_room(first))
        self.assertFalse(await self.store.claim_room(replace(first, game="nimmt")))
        self.assertEqual([each.room for each in await self.store.load_rooms()], [first])
        await self.store.drop_room("KXQ7")
        await self.store.drop_room("KXQ7")
        self.assertTrue(await self.store.claim_room(replace(first, game="nimmt")))

    async def test_rooms_come_back_oldest_first_as_last_saved(self):
        rooms = [SavedRoom(code, "pong", {"points": 3}, True, False) for code in "ZAM"]
        for room in rooms:
            await self.store.claim_room(room)
        rooms[0] = replace(rooms[0], seats=[await self.seat("Zoë 🎲"), HOUSE_BOT], over=True)
        await self.store.save_room(rooms[0])
        loaded = await self.store.load_rooms()
        self.assertEqual([(each.room, each.match) for each in loaded], [(r, None) for r in rooms])

    async def test_a_running_match_is_loaded_from_its_last_checkpoint(self):
        _, number = await self.begin(await self.seat("Ada"))
        pages = [SavedPage(n, b"\0%d" % n, b"state" if n in (2, 4) else None) for n in range(6)]
        for count, expected in ((0, []), (2, pages[:2]), (6, pages[4:])):
            for page in pages[:count]:
                await self.store.append(number, page)
            [stored] = await self.store.load_rooms()
            self.assertEqual(stored.match.pages, expected)
        match = stored.match
        self.assertEqual((match.number, match.version, match.seed), (number, 3, (1).to_bytes(16)))

    async def test_opening_again_gives_the_same_match_and_a_rematch_another(self):
        room, number = await self.begin(await self.seat("Ada"))
        again = await self.store.open_match(room, NewMatch(3, False, (1).to_bytes(16)))
        await self.store.close_match(room, number, SavedPage(0, b""), outcome_of(room, [1]))
        self.assertEqual(again, number)
        self.assertGreater(await self.store.open_match(room, NewMatch(3, False, b"new")), number)

    async def test_a_result_counts_once_however_often_it_is_written(self):
        room, number = await self.begin(await self.seat("Ada"), await self.seat("Bo"))
        outcome = outcome_of(room, [1, 2])
        # Bo's seat goes as the match ends, and the loss is still Bo's.
        after = replace(room, seats=room.seats[:1], over=True)
        last = SavedPage(0, b"last")
        told = [await self.store.close_match(after, number, last, outcome) for _ in range(3)]
        self.assertEqual([(s.name, s.matches) for s in await self.board()], [("Ada", 1), ("Bo", 1)])
        self.assertEqual([record.results for record in await self.history()] * 3, told)
        [stored] = await self.store.load_rooms()
        self.assertEqual((stored.room, stored.match), (after, None))

    async def test_the_probe_passes_and_changes_nothing(self):
        await self.store.probe()
        await self.store.probe()
        self.assertEqual(await self.store.load_rooms(), [])


class _Records(StoreHelpers):
    async def test_nothing_of_a_running_or_abandoned_match_is_given(self):
        ada = await self.seat("Ada")
        room, number = await self.begin(ada)
        await self.store.append(number, SavedPage(0, b"secret"))
        for _ in ("running", "abandoned"):
            self.assertEqual(await self.history(), [])
            self.assertEqual(await self.history(ada.player, mine=True), [])
            self.assertIsNone(await self.store.finished_match(ada.player, number))
            self.assertEqual(await self.store.read_pages(number, 0, 9), [])
            await self.store.drop_room(room.code)

    async def test_a_finished_match_has_all_that_a_replay_needs(self):
        ada, bo = await self.seat("Ada"), await self.seat("Bo")
        room, number = await self.begin(ada, bo)
        started, self.now = self.now, self.now + 60
        for n in range(4):
            await self.store.append(number, SavedPage(n, b"%d" % n, urgent=False))
        await self.store.close_match(room, number, SavedPage(4, b"4"), outcome_of(room, [2, 1]))
        match = await self.store.finished_match(bo.player, number)
        self.assertEqual((match.version, match.options), (3, {"points": 5}))
        self.assertEqual((match.seed, match.steps, match.pages), ((1).to_bytes(16), 9, 5))
        record = match.record
        self.assertEqual((record.started, record.seconds, record.seat), (started, 1.5, 1))
        self.assertEqual(await self.store.read_pages(number, 1, 2), [b"1", b"2"])
        self.assertEqual(await self.store.read_pages(number, 3, 9), [b"3", b"4"])
        self.assertEqual(await self.store.read_pages(number, 2**53, 9), [])
        self.assertIsNone(await self.store.finished_match(bo.player, 2**53))

    async def test_history_is_newest_first_filtered_and_paged(self):
        ada, bo = await self.seat("Ada"), await self.seat("Bo")
        one = await self.play([ada, bo], [1, 2])
        two = await self.play([bo, HOUSE_BOT], [1, 2])
        three = await self.play([bo, ada], [1, 1], game="nimmt")
        for filters, expected in [
            ({}, [(three, 1), (two, None), (one, 0)]),
            ({"mine": True}, [(three, 1), (one, 0)]),
            ({"game": "pong"}, [(two, None), (one, 0)]),
            ({"mine": True, "game": "pong"}, [(one, 0)]),
            ({"mine": True, "before": three}, [(one, 0)]),
            ({"before": three, "limit": 1}, [(two, None)]),
        ]:
            found = await self.history(ada.player, **filters)
            self.assertEqual([(record.match, record.seat) for record in found], expected, filters)

    async def test_ratings_follow_the_places_and_ties_share_a_rank(self):
        seats = [await self.seat(name) for name in "ABCD"]
        await self.play(seats, [4, 2, 1, 2])
        board = await self.board()
        self.assertEqual(
            [(s.rank, s.name) for s in board], [(1, "C"), (2, "B"), (2, "D"), (4, "A")]
        )
        self.assertTrue(board[0].value > 1000 > board[3].value)
        self.assertEqual(await self.board("nimmt"), [])

    async def test_a_rating_builds_on_the_last_and_takes_the_newest_name(self):
        ada, bo = await self.seat("Ada"), await self.seat("Bo")
        await self.play([ada, bo], [1, 2])
        first = await self.values()
        await self.store.find_player(b"Ada", "Ada L")
        await self.play([bo, replace(ada, name="Ada L")], [2, 1], forfeits=[0])
        second = await self.values()
        self.assertGreater(second["Ada L"], first["Ada"])
        self.assertLess(second["Bo"], first["Bo"])

    async def test_beating_bots_is_worth_nothing(self):
        ada, bo, robot = (
            await self.seat("Ada"),
            await self.seat("Bo"),
            await self.seat("R", bot=True),
        )
        await self.play([ada, HOUSE_BOT], [1, 2])
        await self.play([ada, robot], [1, 2])
        self.assertEqual(await self.board(), [])
        await self.play([ada, bo], [1, 2], game="alone")
        await self.play([ada, HOUSE_BOT, robot, bo], [1, 4, 3, 2])
        self.assertEqual(await self.values(), await self.values("alone"))

    async def test_the_viewer_is_added_below_a_short_board(self):
        seats = [await self.seat(name) for name in "ABCDE"]
        await self.play(seats, [1, 2, 3, 3, 5])
        below = await self.board(viewer=seats[3].player, limit=2)
        self.assertEqual([(s.rank, s.name) for s in below], [(1, "A"), (2, "B"), (3, "D")])
        self.assertEqual([s.you for s in below], [False, False, True])
        among = await self.board(viewer=seats[0].player, limit=2)
        self.assertEqual([s.you for s in among], [True, False])

    async def test_a_cooperative_game_keeps_the_best_score_that_people_made(self):
        ada, bo = await self.seat("Ada"), await self.seat("Bo")
        for seats, scores, forfeits in [
            ([ada], [300], [0]),
            ([ada], [200], []),
            ([ada, HOUSE_BOT], [900, 900], []),
            ([ada, bo], [400, 400], [0]),
        ]:
            await self.play(seats, [1] * len(seats), scores, forfeits, cooperative=True)
        board = [(s.name, s.value, s.matches) for s in await self.board()]
        self.assertEqual(board, [("Bo", 400, 1), ("Ada", 300, 2)])

    async def test_a_score_too_large_for_a_column_is_saved(self):
        await self.play([await self.seat("Ada")], [1], [10**30], cooperative=True)
        self.assertEqual(await self.values(), {"Ada": 2**53})


class _Upkeep(StoreHelpers):
    async def test_bans_are_added_replaced_and_removed(self):
        bans = [Ban(player=7, reason="rude"), Ban(address="192.0.2.9"), Ban(address="192.0.2.8")]
        for ban in [Ban(player=7), *bans]:
            await self.store.add_ban(ban)
        self.assertEqual(await self.store.list_bans(), bans)
        self.assertTrue(await self.store.remove_ban(address="192.0.2.9"))
        self.assertTrue(await self.store.remove_ban(player=7))
        self.assertFalse(await self.store.remove_ban(player=7))
        self.assertEqual(await self.store.list_bans(), bans[2:])

    async def test_a_new_name_shows_on_every_leaderboard_and_in_a_ban(self):
        ada, bo = await self.seat("Ada"), await self.seat("Bo")
        await self.play([ada, bo], [1, 2])
        await self.store.add_ban(Ban(player=bo.player))
        await self.store.find_player(b"Bo", "Bob")
        await self.play([ada, bo], [1, 2], game="nimmt")
        for game in ("pong", "nimmt"):
            board = await self.board(game, viewer=bo.player, limit=1)
            self.assertEqual([standing.name for standing in board], ["Ada", "Bob"])
        self.assertEqual([ban.name for ban in await self.store.list_bans()], ["Bob"])

    async def test_a_ban_expires(self):
        await self.store.add_ban(Ban(player=7, expires=self.now + 60))
        self.now += 59
        self.assertEqual(len(await self.store.list_bans()), 1)
        self.now += 2
        self.assertEqual(await self.store.list_bans(), [])
        self.assertFalse(await self.store.remove_ban(player=7))

    async def test_old_journals_go_but_results_and_running_matches_stay(self):
        ada, bo = await self.seat("Ada"), await self.seat("Bo")
        _, running = await self.begin(ada)
        room, abandoned = await self.begin(bo)
        for number in (running, abandoned):
            await self.store.append(number, SavedPage(0, b"page"))
        await self.store.drop_room(room.code)
        old = await self.play([ada, bo], [1, 2])
        self.now += 20 * DAY
        recent = await self.play([ada, bo], [1, 2])
        self.assertEqual(await self.prune(), Pruned())
        self.now += 11 * DAY
        self.assertEqual(await self.prune(), Pruned(pages=2))
        self.assertEqual((await self.store.finished_match(NOBODY, old)).pages, 0)
        self.assertEqual((await self.store.finished_match(NOBODY, recent)).pages, 1)
        self.assertEqual((await self.store.load_rooms())[0].match.pages, [SavedPage(0, b"page")])

    async def test_the_oldest_journals_go_when_all_are_too_large(self):
        ada = await self.seat("Ada")
        numbers = [await self.play([ada], [1], page=bytes(100)) for _ in range(5)]
        await self.prune(evolve(RULE, journal_bytes=250))
        kept = [(await self.store.finished_match(NOBODY, number)).pages for number in numbers]
        self.assertEqual(kept, [0, 0, 0, 1, 1])

    async def test_identities_go_by_absence(self):
        names = ["Ada", "Bo", "Idle", "Back", "Here", "Banned"]
        ada, bo, _, _, here, banned = [await self.seat(name) for name in names]
        await self.play([ada, bo], [1, 2])
        await self.store.add_ban(Ban(player=banned.player))
        self.now += 8 * DAY
        await self.store.find_player(b"Back", "Back")
        await self.store.touch_players([here.player])
        self.assertEqual((await self.prune()).identities, 1)
        self.assertIsNone(await self.store.find_player(b"Idle", "Idle"))
        self.now += 358 * DAY
        await self.store.touch_players([ada.player])
        await self.prune()
        known = [name for name in names if await self.store.find_player(name.encode(), name)]
        self.assertEqual(known, ["Ada", "Banned"])
        self.assertEqual(list(await self.values()), ["Ada"])
        self.assertEqual(len(await self.history()), 1)

    async def test_a_forgotten_number_is_not_given_again(self):
        gone = await self.seat("Gone")
        self.now += 8 * DAY
        await self.prune()
        self.assertGreater((await self.seat("New")).player, gone.player)


class _Players(StoreHelpers):
    async def test_a_tournament_is_kept_once_however_often_it_is_corrected(self):
        def won_by(name):
            winner = Entrant("1", name, 1, 1, 2, 1, 1, 0, 0, False, False)
            return TournamentInfo("KXQ7", "pong", "league", "over", "1", "Ada", {}, 1, [winner], [])

        for token, name in [("a", "Ada"), ("b", "Bo"), ("a", "Cy")]:
            await self.store.keep_tournament(token, won_by(name))
        newest, oldest = await self.store.tournaments(None, 10)
        self.assertEqual((newest.winner, oldest.winner), ("Bo", "Cy"))
        self.assertEqual(await self.store.tournaments(newest.number, 10), [oldest])
        self.assertEqual((await self.store.past_tournament(oldest.number)).tournament, won_by("Cy"))
        self.assertIsNone(await self.store.past_tournament(99))

    async def test_a_page_stores_its_seats_and_profiles_once(self):
        ada, bo = await self.seat("Ada"), await self.seat("Bo")
        room, number = await self.begin(ada)
        joined = replace(room, seats=[ada, bo])
        first, second = (
            SavedPage(
                n, b"page", room=joined, profiles=(SavedProfile(ada.player, "pong", b"%d" % n),)
            )
            for n in range(2)
        )
        for page in (first, second, first):
            await self.store.append(number, page)
        self.assertEqual((await self.store.load_rooms())[0].room, joined)
        wanted = [(ada, "pong"), (ada, "nimmt"), (bo, "pong")]
        found = [await self.store.load_profile(seat.player, game) for seat, game in wanted]
        self.assertEqual(found, [b"1", None, None])

    async def test_a_profile_is_stored_with_the_result_and_goes_with_its_identity(self):
        room, number = await self.begin(ada := await self.seat("Ada"))
        last = SavedPage(0, b"", profiles=(SavedProfile(ada.player, "pong", b"{}"),))
        await self.store.close_match(room, number, last, outcome_of(room, [1]))
        self.assertEqual(await self.store.load_profile(ada.player, "pong"), b"{}")
        self.now += 400 * DAY
        await self.prune()
        self.assertIsNone(await self.store.load_profile(ada.player, "pong"))

    async def test_a_match_opens_with_its_first_page_and_keeps_whose_its_replay_is(self):
        room = SavedRoom("KXQ7", "pong", {}, False, False, [await self.seat("Ada")])
        await self.store.claim_room(room)
        number = await self.store.open_match(room, NewMatch(1, True, b"", SavedPage(0, b"who"), 7))
        self.assertEqual((await self.store.load_rooms())[0].match.pages, [SavedPage(0, b"who")])
        await self.store.close_match(room, number, SavedPage(1, b""), outcome_of(room, [1]))
        self.assertEqual((await self.store.finished_match(NOBODY, number)).replay_for, 7)

    async def test_a_drop_in_result_belongs_to_those_who_sat_there_at_the_end(self):
        ada, bo = await self.seat("Ada"), await self.seat("Bo")
        room, number = await self.begin(ada, cooperative=True)
        outcome = Outcome([Result(3, "Bo", 1, 50)], 9, 1.5, seats=[bo])
        await self.store.close_match(room, number, SavedPage(0, b""), outcome)
        self.assertEqual([each.seat for each in await self.history(bo.player, mine=True)], [3])
        self.assertEqual(await self.history(ada.player, mine=True), [])
        self.assertEqual(await self.values(), {"Bo": 50})


class _Months(StoreHelpers):
    async def test_a_result_has_each_rating_and_its_change(self):
        seats = [await self.seat("Ada"), await self.seat("Bo"), HOUSE_BOT]
        for _ in range(2):
            await self.play(seats, [1, 2, 3])
        second, first = [record.results for record in await self.history()]
        self.assertEqual({each.name: each.rating for each in second[:2]}, await self.values())
        self.assertEqual(first[0].rating_change, first[0].rating - 1000)
        self.assertEqual(second[1].rating_change, second[1].rating - first[1].rating)
        self.assertIsNone(second[2].rating)

    async def test_only_the_newest_code_works_once_and_in_time(self):
        ada, store = (await self.seat("Ada")).player, self.store
        await store.offer_transfer(ada, b"old", 60)
        await store.offer_transfer(ada, b"new", 60)
        tries = [(b"old", b"a"), (b"new", b"b"), (b"new", b"c")]
        self.assertEqual(
            [await store.redeem_transfer(*each) for each in tries], [False, True, False]
        )
        self.assertEqual([await store.find_player(key, "Ada") for key in (b"Ada", b"b")], [ada] * 2)
        self.assertEqual(await store.identities([b"b"]), [Identity(b"b", "Ada")])
        await store.offer_transfer(ada, b"late", 60)
        self.now += 60
        self.assertFalse(await store.redeem_transfer(b"late", b"d"))

    async def test_further_keys_are_limited_and_go_with_their_player(self):
        ada, store = (await self.seat("Ada")).player, self.store
        for number in range(FURTHER_KEYS + 1):
            await store.offer_transfer(ada, b"code", 60)
            await store.redeem_transfer(b"code", b"%d" % number)
        found = [await store.find_player(key, "Ada") for key in (b"Ada", b"0", b"1")]
        self.assertEqual(found, [ada, None, ada])
        self.now += 8 * DAY
        await self.prune()
        self.assertIsNone(await store.find_player(b"1", "Ada"))

    async def test_a_season_starts_afresh_and_the_last_stays(self):
        seats, store = [await self.seat("Ada"), await self.seat("Bo")], self.store
        old = await self.play(seats, [1, 2])
        before = await self.board()
        self.assertEqual(await store.start_season("Spring"), 2)
        self.assertEqual(await self.board(), [])
        new = await self.play(seats, [2, 1])
        self.assertEqual(await self.values(), {"Bo": before[0].value, "Ada": before[1].value})
        self.assertEqual(await store.leaderboard(NOBODY, "pong", 9, 1), before)
        self.assertEqual(await store.leaderboard(NOBODY, "pong", 9, 2), await self.board())
        for season, number in ((1, old), (2, new)):
            page = await store.history(
                0, mine=False, game=None, before=None, limit=9, season=season
            )
            self.assertEqual([record.match for record in page], [number])
        expected = [Season(2, "Spring", self.now, None), Season(1, "First season", None, self.now)]
        self.assertEqual(await store.seasons(), expected)

    async def test_a_leaderboard_in_pages_keeps_its_ranks(self):
        for name, score in zip("ABCD", (9, 5, 5, 1), strict=True):
            await self.play([await self.seat(name)], [1], [score], cooperative=True)
        page = await self.store.leaderboard(NOBODY, "pong", 2, None, 2)
        self.assertEqual([(each.name, each.rank) for each in page], [("C", 2), ("D", 4)])

    async def test_the_operators_names_are_in_all_records_and_outlast_pruning(self):
        (rude, bo), store = [await self.seat("Rude"), await self.seat("Bo")], self.store
        number = await self.play([rude, bo], [1, 2])
        winner = Entrant(str(rude.player), "Rude", 1, 1, 2, 1, 1, 0, 0, False, False)
        info = TournamentInfo("KXQ7", "pong", "league", "over", "9", "Cy", {}, 1, [winner], [])
        await store.keep_tournament("token", info)

        async def names():
            match = await store.finished_match(NOBODY, number)
            self.assertEqual(await self.history(), [match.record])
            [tournament] = await store.tournaments(None, 9)
            return match.record.results[0].name, tournament.winner, (await self.board())[0].name

        await store.set_alias(rude.player, Alias("Polite"))
        await store.find_player(b"Rude", "Ruder")
        self.assertEqual(await names(), ("Polite",) * 3)
        self.assertEqual(await store.identities([b"Rude"]), [Identity(b"Rude", "Polite", True)])
        for who in ("pOLITE", rude.player):
            self.assertEqual(await store.find_players(who, 9), {rude.player: "Polite"})
        await store.set_alias(rude.player, Alias(hidden=True))
        self.assertEqual(await names(), ("Hidden player", "Hidden player", "Bo"))
        self.assertTrue((await self.board(viewer=rude.player))[0].you)
        self.now += 999 * DAY
        self.assertEqual((await self.prune()).identities, 1)
        await store.set_alias(rude.player, Alias())
        self.assertEqual((await store.aliases(), await names()), ({}, ("Rude", "Rude", "Ruder")))


class StoreContract(_Rooms, _Records, _Upkeep, _Players, _Months):
    pass
