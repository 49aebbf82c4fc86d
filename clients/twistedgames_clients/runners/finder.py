"""Where a game's scene is: beside its rules, or else at an entry point of the game's name."""

from types import ModuleType
from typing import Any, TypeAlias

from twistedgames_clients.scene import Scene

SceneType: TypeAlias = type[Scene[Any]]

ENTRY_POINT_GROUP = "twistedgames.scenes"


def scene_of(game: str, module: ModuleType | None = None) -> SceneType | None:
    """`module` is the one that holds the `Game`. This raises whatever importing the scene does."""
    # It takes a browser half a second to import, and a browser has no entry points.
    from importlib.metadata import entry_points

    points = entry_points(group=ENTRY_POINT_GROUP, name=game)
    return scene_in(module) or next((as_scene(point.load()) for point in points), None)


def scene_in(module: ModuleType | None) -> SceneType | None:
    """The last scene that a module defines, or else imports, leaving out those built upon."""
    if module is None:
        return None
    found = [value for value in vars(module).values() if _is_scene(value) and value is not Scene]
    leaves = [one for one in found if not any(one in other.__mro__[1:] for other in found)]
    leaves.sort(key=lambda scene: scene.__module__ == module.__name__)
    return leaves[-1] if leaves else None


def as_scene(value: Any) -> SceneType:
    if not _is_scene(value):
        raise TypeError(f"{value!r} is not a subclass of Scene")
    scene: SceneType = value
    return scene


def _is_scene(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Scene)
