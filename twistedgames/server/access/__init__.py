"""Who is let in: bans, passwords and the limits by address."""
