"""One module a screen, and the panels that screens share."""
