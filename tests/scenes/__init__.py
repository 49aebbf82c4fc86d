"""Python scenes: their API, and how they reach a browser."""

import tests.clients  # noqa: F401 (It gives pygame a dummy screen and sound card.)
