"""When work runs: the ticker, timers, rate limits, waiters and the work queue."""
