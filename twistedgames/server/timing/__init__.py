"""When work runs: the ticker, timers, rate limits and the work queue."""
