"""A server with the built-in games and those that keep profiles."""

from tests import party_games
from tests.server.party import PartyCase
from twistedgames.catalog import Catalog


def who(peer):
    return peer.last("welcome")["player"]


def seated(peer):
    return sorted(seat["name"] for seat in peer.room["seats"])


def queued(peer):
    return [each["name"] for each in peer.room["members"] if "queue" in each]


class GroupCase(PartyCase):
    games = (*Catalog.installed(), *party_games.GAMES)

    def win(self, peers):
        """Those who are seated play tic-tac-toe. Returns the winner."""
        for peer in [peer for peer in peers if peer.room["seat"] is not None]:
            peer.say("ready")
        first = next(peer for peer in peers if peer.state["ask"])
        [second] = [p for p in peers if p.room["seat"] is not None and p is not first]
        for col in (0, 1):
            first.act(row=0, col=col)
            second.act(row=1, col=col)
        first.act(row=0, col=2)
        return first
