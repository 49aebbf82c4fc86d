"""Records under the names that the operator has chosen. Every store runs this as it reads them."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from twistedgames.server.ports.identities import Alias
from twistedgames.wire.replies import Result, TournamentInfo

HIDDEN = "Hidden player"


def in_results(
    results: Sequence[Result], players: Sequence[int | None], aliases: Mapping[int, Alias]
) -> list[Result]:
    return [
        replace(result, name=_name(player, result.name, aliases))
        for result, player in zip(results, players, strict=True)
    ]


def in_tournament(info: TournamentInfo, aliases: Mapping[int, Alias]) -> TournamentInfo:
    def name(member: str | None, own: str) -> str:
        return _name(int(member) if member else None, own, aliases)

    if not aliases:
        return info
    return replace(
        info,
        organiser_name=name(info.organiser, info.organiser_name),
        standings=[replace(each, name=name(each.member, each.name)) for each in info.standings],
        matches=[
            replace(match, slots=[replace(s, name=name(s.member, s.name)) for s in match.slots])
            for match in info.matches
        ],
    )


def _name(player: int | None, own: str, aliases: Mapping[int, Alias]) -> str:
    if player is None or (alias := aliases.get(player)) is None:
        return own
    return HIDDEN if alias.hidden else alias.name or own
