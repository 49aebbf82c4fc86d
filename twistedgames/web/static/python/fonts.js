// The fonts that the pygame client prefers, in its order, so that text takes the same room in both.

const FAMILIES = 'Inter, "Segoe UI", "Helvetica Neue", "Noto Sans", "DejaVu Sans", sans-serif';

export const font = (size, bold) => `${bold ? "bold " : ""}${size}px ${FAMILIES}`;
