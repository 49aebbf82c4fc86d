"""The plain view: it shows and plays any game, knowing only its data and its action's schema."""
