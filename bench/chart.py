"""Draws ratios as an SVG bar chart."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape

LEFT, TOP, UNIT, ROW = 150, 44, 420, 28


def bars(title: str, ratios: Mapping[str, float]) -> str:
    """One bar for each ratio, against a line at 1."""
    bottom = TOP + ROW * len(ratios)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + UNIT + 90}"'
        f' height="{bottom + 30}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{LEFT}" y="24" font-weight="bold">{escape(title)} (shorter is faster)</text>',
        f'<path d="M{LEFT + UNIT} {TOP - 6}V{bottom}" stroke="#777" stroke-dasharray="4"/>',
        f'<text x="{LEFT + UNIT}" y="{bottom + 16}" text-anchor="middle">stock = 1</text>',
    ]
    for index, (name, ratio) in enumerate(ratios.items()):
        y, width = TOP + ROW * index, round(UNIT * ratio)
        lines += [
            f'<text x="{LEFT - 8}" y="{y + 14}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{width}" height="19" fill="#2a6fb0"/>',
            f'<text x="{LEFT + width + 6}" y="{y + 14}">{ratio:.2g}</text>',
        ]
    return "\n".join([*lines, "</svg>\n"])
