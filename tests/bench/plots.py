"""Small SVG plots for the manual."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from harness import OUTPUT

COLOURS = "#d55e00", "#0072b2", "#009e73", "#cc79a7"
LEFT, TOP, WIDTH, HEIGHT = 52, 28, 280, 210

type Series = Mapping[str, Sequence[tuple[float, float]]]


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: Sequence[float]

    def share(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


def text(x: float, y: float, words: object, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {more}>{words}</text>'


def plot(name: str, title: str, across: Axis, up: Axis, series: Series, lines: bool) -> None:
    """A plot without lines is a scatter of like against like, and gets a diagonal."""

    def place(x: float, y: float) -> tuple[int, int]:
        return round(LEFT + WIDTH * across.share(x)), round(TOP + HEIGHT * (1 - up.share(y)))

    def path(points: Sequence[tuple[float, float]], colour: str) -> str:
        steps = "L".join("{} {}".format(*place(*point)) for point in points)
        return f'<path d="M{steps}" fill="none" stroke="{colour}"/>'

    (left, *_, right), (low, *_, high) = across.ticks, up.ticks
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="440" height="280" '
        'font-family="sans-serif" font-size="11" text-anchor="middle">',
        '<rect width="440" height="280" fill="white"/>',
        text(LEFT + WIDTH / 2, 16, title, 'font-weight="bold"'),
        text(LEFT + WIDTH / 2, 272, across.title),
        text(-TOP - HEIGHT / 2, 14, up.title, 'transform="rotate(-90)"'),
    ]
    for x in across.ticks:
        parts += path([(x, low), (x, high)], "#ddd"), text(place(x, low)[0], 253, f"{x:g}")
    for y in up.ticks:
        parts += path([(left, y), (right, y)], "#ddd"), text(36, place(left, y)[1] + 4, f"{y:g}")
    if not lines:
        parts.append(path([(left, left), (right, right)], "#888"))
    for number, (label, points) in enumerate(series.items()):
        parts.append(f'<g fill="{COLOURS[number]}" fill-opacity=".8" text-anchor="start">')
        parts.append(text(LEFT + WIDTH + 8, TOP + 12 + 16 * number, label))
        parts += ('<circle cx="{}" cy="{}" r="2.5"/>'.format(*place(*at)) for at in points)
        parts += [path(points, COLOURS[number])] * lines + ["</g>"]
    OUTPUT.mkdir(parents=True, exist_ok=True)
    (OUTPUT / f"{name}.svg").write_text("\n".join(parts) + "\n</svg>\n")
