"""The answers to admin commands, for a person."""

from datetime import timedelta
from typing import Any

from twistedgames.cli.terminal import table
from twistedgames.daemon.admin import messages as m


def describe(command: m.Command, result: Any) -> str:
    match command:
        case m.Status():
            facts = {**result, "uptime": timedelta(seconds=result["uptime"])}
            nodes = f"\n\n{_listing(facts.pop('nodes'))}" if facts.get("nodes") else ""
            return table([[key, _cell(value)] for key, value in facts.items()], "<<") + nodes
        case m.Rooms() | m.Players() | m.Bans() | m.Nodes():
            return _listing(result) if result else f"No {type(command).__name__.lower()}."
    if isinstance(command, m.RecordCommand):
        return _record_kept(command, result)
    return _outcome(command, result)


def _record_kept(command: m.RecordCommand, result: Any) -> str:
    match command:
        case m.Season():
            kept = f"`leaderboard GAME --season {result['season'] - 1}` shows the last"
            return f"Season {result['season']}, {result['name']}, has begun; {kept}."
        case m.Rename():
            fate = f"is now {result['name']}" if result["name"] else "may choose their own name"
            return f"{result['was']} ({result['player']}) {fate}."
        case m.Hide():
            return (
                f"{result['name']} ({result['player']}) is {'shown' if command.undo else 'hidden'}."
            )
    good = f"good once, for {result['seconds']:g} s"
    return f"The transfer code of {result['name']} ({result['player']}), {good}: {result['code']}"


def _outcome(command: m.Command, result: Any) -> str:
    match command:
        case m.Kick() | m.Ban():
            bans = (f"Banned {_whom(ban)}{_until(ban)}." for ban in result.get("bans", ()))
            kicks = (f"Removed {each['name']} ({each['player']})." for each in result["kicked"])
            return "\n".join([*bans, *kicks])
        case m.Unban():
            return f"Lifted the ban of {_whom(result)}."
        case m.Say():
            return f"Players told: {result['told']}."
        case m.Close():
            return f"Closed room {result['room']}."
        case m.Drain(off=True):
            return "Matches may start again."
        case m.Drain():
            fate = "rooms go to other nodes" if result.get("heirs") else "no match starts"
            return f"Draining: {fate}. Matches under way: {result['matches']}."
        case m.Backup():
            return f"Wrote {result['file']} ({result['bytes']:,} bytes)."
    waiting = f" Needs a restart: {_cell(result['restart'])}." if result["restart"] else ""
    return f"Reloaded. Changed: {_cell(result['changed'] or 'nothing')}.{waiting}"


def _listing(rows: list[dict[str, Any]]) -> str:
    """Names come last, so that no script or width of letter can push the columns about."""
    keys = sorted(rows[0], key=lambda key: key == "name")
    cells = [[_cell(row[key]) for key in keys] for row in rows]
    return table([[key.upper() for key in keys], *cells], "<" * len(keys))


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(value)
    return "-" if value is None else str(value)


def _whom(ban: dict[str, Any]) -> str:
    return str(ban["address"] or f"player {ban['player']}")


def _until(ban: dict[str, Any]) -> str:
    return f" until {ban['expires']}" if ban["expires"] else ""
