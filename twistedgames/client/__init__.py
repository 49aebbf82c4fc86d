"""The headless client, for bots, tools and front ends."""

from twistedgames.client.client import Client
from twistedgames.client.events import Event, Status
from twistedgames.client.match.playing import Playing
from twistedgames.client.match.quality import Quality
from twistedgames.client.network import Internet, Network
from twistedgames.wire.address import Address

__all__ = ["Address", "Client", "Event", "Internet", "Network", "Playing", "Quality", "Status"]
