"""6 nimmt!"""

from twistedgames_clients.scenes.nimmt.scene import NimmtScene

__all__ = ["NimmtScene"]
