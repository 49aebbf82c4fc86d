"""All the rooms: opening, finding, listing and recovering them."""
