"""Drawing and widgets. Nothing here knows of games or daemons."""
