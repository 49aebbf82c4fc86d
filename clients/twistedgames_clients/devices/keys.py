"""The keys that a scene is given, by their place on a US keyboard. Each equals pygame's `K_`."""

A, B, C, D, E, F, G, H, I, J, K, L, M = range(ord("a"), ord("n"))  # noqa: E741
N, O, P, Q, R, S, T, U, V, W, X, Y, Z = range(ord("n"), ord("z") + 1)  # noqa: E741
DIGITS = tuple(range(ord("0"), ord("9") + 1))
"""`DIGITS[3]` is the key 3."""

BACKSPACE, ENTER, SPACE, DELETE = 8, 13, 32, 127
RIGHT, LEFT, DOWN, UP = range(0x4000004F, 0x40000053)
LEFT_SHIFT, RIGHT_SHIFT = 0x400000E1, 0x400000E5
