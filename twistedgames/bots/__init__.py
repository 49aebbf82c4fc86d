"""The helper processes in which bots think about their turns."""
