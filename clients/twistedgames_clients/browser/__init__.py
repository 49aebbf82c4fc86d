"""What runs in the Python of a browser. The page's side is in `twistedgames/web/static/python`."""
