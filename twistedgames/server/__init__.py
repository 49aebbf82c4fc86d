"""Sessions, rooms and running matches. Time, network and storage are passed in."""
