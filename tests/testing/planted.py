def assert_caught(find_violation, invariant, saying, seed):
    """A pinned seed finds a planted fault. If it no longer does, say which one would."""

    def finds(seed):
        found = find_violation(seed)
        return found and found.invariant is invariant and saying in str(found)

    if not finds(seed):
        other = next(filter(finds, range(200)), None)
        raise AssertionError(f"seed {seed} does not find it; the first that does is {other}")
