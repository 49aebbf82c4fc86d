"""One real PostgreSQL for the whole run."""

import atexit
import os
from functools import cache
from importlib.util import find_spec
from unittest import SkipTest


@cache
def shared():
    """It skips the test where there can be none, unless REQUIRE_POSTGRES is set."""
    if find_spec("psycopg"):
        from twistedgames.testing.cluster.postgres import Postgres, find_programs

        if programs := find_programs():
            server = Postgres(programs, durable=False)
            atexit.register(server.remove)
            return server
    reason = "it needs PostgreSQL's server programs and the extra `postgres`, on Linux or macOS"
    raise AssertionError(reason) if os.environ.get("REQUIRE_POSTGRES") else SkipTest(reason)
