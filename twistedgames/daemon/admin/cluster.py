"""An operator's commands in a cluster. Each node carries out its own part, and logs it."""

from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from msgspec.structs import replace
from twisted.internet.defer import Deferred, TimeoutError
from twisted.python.failure import Failure

from twistedgames.cluster.node import Node
from twistedgames.daemon.admin import messages as m
from twistedgames.daemon.admin import reports
from twistedgames.daemon.admin.messages import Declined
from twistedgames.daemon.admin.moderation import identify
from twistedgames.server.ports.archive import StoreError

PATIENCE_SECONDS = 15


class ClusterCommands:
    """`here` carries a command out on this node alone."""

    def __init__(self, node: Node, here: Callable[[m.Call], Awaitable[Any]]) -> None:
        self._node, self._lease, self._peers = node, node.lease, node.peers
        self._clock, self._log = node.server.clock, node.server.log
        self._here = here
        self._relay = node.relay
        node.relay.obey = self._obey

    async def run(self, call: m.Call) -> object:
        try:
            running = Deferred.fromCoroutine(self._run(replace(call, token="")))
            return await running.addTimeout(PATIENCE_SECONDS, self._clock)
        except (StoreError, TimeoutError) as error:
            cause = error if isinstance(error, StoreError) else "the database does not answer"
            raise Declined(f"cannot reach the other nodes: {cause}") from None

    async def _run(self, call: m.Call) -> object:
        match call.command:
            case m.Nodes():
                return self._nodes()
            case m.Status():
                about = {"node": self._lease.node, "nodes": self._nodes()}
                return {**await self._here(call), **about}
            case m.Rooms() | m.Players():
                return await self._rows(call)
            case m.Say():
                return {"told": sum(each["told"] for each in (await self._all(call)).values())}
            case m.Close():
                return next(iter((await self._all(call)).values()))
            case m.Kick() | m.Ban() | m.Unban():
                return await self._moderate(call, call.command)
            case m.Rename():
                done = await self._here(call)
                await self._all(m.Call(m.Renamed(done["player"], done["name"]), call.user))
                return done
            case m.Drain():
                return await self._drain(call)
        return await self._here(call)

    def _nodes(self) -> list[dict[str, Any]]:
        return [reports.node(peer, self._lease) for peer in self._peers]

    async def _drain(self, call: m.Call) -> object:
        result = await self._here(call)
        self._node.drain()
        return {**result, "heirs": self._node.successors}

    async def _rows(self, call: m.Call) -> list[dict[str, Any]]:
        answers = await self._all(call)
        return [{**row, "node": node} for node, rows in answers.items() for row in rows]

    async def _moderate(self, call: m.Call, command: m.Kick | m.Ban | m.Unban) -> object:
        if isinstance(command, m.Unban):
            result = await self._here(call)
            await self._all(m.Call(m.Enforce(), call.user))
            return result
        players = await self._rows(m.Call(m.Players(), call.user))
        call = replace(call, command=replace(command, who=(who := identify(command.who, players))))
        if isinstance(command, m.Kick):
            kicks = (await self._all(call)).values()
            return {"kicked": [player for each in kicks for player in each["kicked"]]}
        # The player's own node knows their address.
        theirs = [row["node"] for row in players if str(row["player"]) == who]
        [result] = (await self._on(theirs[:1] or [self._lease.node], call)).values()
        for kicked in (await self._all(m.Call(m.Enforce(), call.user))).values():
            result["kicked"] += kicked
        return result

    async def _all(self, call: m.Call) -> dict[int, Any]:
        """A node that is silent is about to be evicted, so it is not waited for."""
        alive = {peer.node for peer in self._peers.alive()}
        return await self._on(sorted({*alive, self._lease.node}), call)

    async def _on(self, nodes: list[int], call: m.Call) -> dict[int, Any]:
        """The results of those that did not decline. If all did, that is `Declined`."""
        me, body = self._lease.node, msgspec.json.encode(call)
        encoded = await self._relay.ask([node for node in nodes if node != me], body)
        if me in nodes:
            encoded[me] = await self._obey(body)
        answers = {}
        for node, answer in sorted(encoded.items()):
            if answer is None:
                raise Declined(f"node {node} did not answer; the others have done their part")
            answers[node] = msgspec.json.decode(answer, type=m.Answer)
        if not (done := {node: a.result for node, a in answers.items() if a.error is None}):
            raise Declined(answers[nodes[0]].error)
        return done

    async def _obey(self, body: bytes) -> bytes:
        try:
            answer = m.Answer(await self._here(msgspec.json.decode(body, type=m.Call)))
        except (Declined, msgspec.DecodeError) as declined:
            answer = m.Answer(error=str(declined))
        except Exception:
            self._log.failure("admin.failed", Failure())
            answer = m.Answer(error="a node has a bug, which is in its log")
        return msgspec.json.encode(answer)
