"""A run's curves as a small SVG picture, for its card."""

from collections.abc import Mapping, Sequence

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 560, 280, 56, 544, 36, 236
_STYLES = ('stroke="#0072b2"', 'stroke="#b84a00" stroke-dasharray="6 4"')

Curve = Sequence[Sequence[float]]  # points, as (step, value)


def draw(curves: Mapping[str, Curve], unit: str) -> str:
    last = max(x for curve in curves.values() for x, _ in curve)
    values = [0.0, *(y for curve in curves.values() for _, y in curve)]
    low, high = min(values), max(values) or 1.0

    def across(x: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * x / last, 1)

    def down(y: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (y - low) / (high - low), 1)

    def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'

    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>']
    for y in (low + (high - low) * quarter / 4 for quarter in range(5)):
        parts.append(f'<path d="M{LEFT} {down(y)}H{RIGHT}" stroke="#ddd"/>')
        parts.append(text(LEFT - 8, down(y) + 4, f"{y:.2f}", "end"))
    parts += [text(across(x), BOTTOM + 18, f"{x:,.0f}") for x in (0, last // 2, last)]
    parts.append(text(across(last / 2), BOTTOM + 36, unit))
    for i, (name, curve) in enumerate(curves.items()):
        points, key = " ".join(f"{across(x)},{down(y)}" for x, y in curve), LEFT + 170 * i
        parts.append(f'<path d="M{key} 16h28M{points}" fill="none" stroke-width="2" {_STYLES[i]}/>')
        parts += [f'<circle cx="{across(x)}" cy="{down(y)}" r="2" fill="#333"/>' for x, y in curve]
        parts.append(text(key + 34, 20, name, "start"))
    size = f'width="{WIDTH}" height="{HEIGHT}" font-family="sans-serif" font-size="13"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>\n"])
