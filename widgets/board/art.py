"""The cards of both games, drawn in SVG. No card is told from another by colour alone."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from math import cos, pi, sin
from urllib.parse import quote

PAPER = "#fbf6e9"
INK = "#24201c"
GOLD = "#e9c46a"
_SERIF = "'Noto Serif CJK TC','Songti TC','Songti SC',PMingLiU,SimSun,serif"

ELEMENTS = {
    "metal": ("金", "#dfe3e6", "#39424a"),
    "wood": ("木", "#2f8447", PAPER),
    "water": ("水", "#173f78", PAPER),
    "fire": ("火", "#c8372a", PAPER),
    "earth": ("土", "#dca53f", "#3d2708"),
}
"""Each element's character, ground and ink."""

# Emblems fill a square from -30 to 30, in `currentColor`.
_LINE = 'fill="none" stroke="currentColor" stroke-linecap="round" stroke-linejoin="round"'
_WAVE = "q7-9 14 0t14 0 14 0 14 0"
_EMBLEMS = {
    "metal": '<path fill-rule="evenodd" d="M0-27a27 27 0 1 0 .01 0zM0-23a23 23 0 1 1-.01 0z'
    'M0-20.5a20.5 20.5 0 1 0 .01 0zM-8-8h16v16h-16z"/>',
    "wood": '<path d="M0-31 14-12H7L21 5H11L27 21H4V31H-4V21H-27L-11 5H-21L-7-12H-14z"/>',
    "water": f'<path {_LINE} stroke-width="6" d="M-28-16{_WAVE}M-28 1{_WAVE}M-28 18{_WAVE}"/>',
    "fire": '<path fill-rule="evenodd" d="M1-32C5-18 23-9 23 9A23 22 0 0 1-23 9C-23 0-18-6-14-11'
    'C-13-5-11-3-8-2C-10-14-6-25 1-32zM0 4C-3 10-9 13-9 19A9 8 0 0 0 9 19C9 13 3 10 0 4z"/>',
    "earth": '<path d="M-30 13-10-23 3 0 12-12 30 13zM-30 18H30V24H-30z"/>',
    "generate": f'<path {_LINE} stroke-width="6" d="M23 8A24 24 0 1 1 14-20"/>'
    '<path d="M27-9 7-11 20-29zM-2 15V4C-10 4-14-1-14-7-6-7-2-4 0 0 2-6 6-10 14-10 14-2 9 2 2 3'
    'V15z"/>',
    "control": '<path d="M-6-29H6V-22H-6zM-6-18H6V-11H-6zM-6-7H6V-2H19L0 17-19-2H-6z'
    'M-27 17H-8L-1 24-4 27H-27zM27 17H8L3 22 6 27H27z"/>',
    "wild": "".join(
        f'<circle cx="{19 * sin(n * 2 * pi / 5):.1f}" cy="{-19 * cos(n * 2 * pi / 5):.1f}" r="10" '
        f'fill="{ground}" stroke="{PAPER}" stroke-width="2"/>'
        for n, (_, ground, _) in enumerate(ELEMENTS.values())
    ),
    "taiji": f'<circle r="28" fill="{PAPER}"/><path fill="#111" d="M0-26a26 26 0 0 1 0 52 13 13 0 '
    f'0 1 0-26 13 13 0 0 0 0-26z"/><circle cy="-13" r="4" fill="#111"/>'
    f'<circle cy="13" r="4" fill="{PAPER}"/>',
}
_FUNCTIONS = {
    "generate": ("生", "#19585c", GOLD, 2),
    "control": ("克", "#5c2140", GOLD, 2),
    "wild": ("", "#473a78", GOLD, 3),
    "taiji": ("", "#1b1b20", GOLD, 4),
}

_RANKS = "KAERHCP"
_SUITS = {
    "r": ("帥仕相俥傌炮兵", "#c8372a", PAPER, '<circle r="4.5"/>'),
    "y": ("帥仕相俥傌炮兵", "#f0c53f", INK, '<path d="M0-5.5 6 0 0 5.5-6 0z"/>'),
    "g": ("將士象車馬包卒", "#14562f", PAPER, '<path d="M0-5 6 4.5H-6z"/>'),
    "w": (
        "將士象車馬包卒",
        "#ffffff",
        INK,
        f'<path {_LINE} stroke-width="1.6" d="M-4-4h8v8h-8z"/>',
    ),
}


def _glyph(character: str, x: float, y: float, size: float) -> str:
    return (
        f'<text x="{x}" y="{y}" font-size="{size}" font-weight="700" text-anchor="middle" '
        f'font-family="{_SERIF}">{character}</text>'
    )


def _card(width: int, height: int, border: float, ground: str, ink: str, drawing: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" color="{ink}" '
        f'fill="currentColor"><rect x=".5" y=".5" width="{width - 1}" height="{height - 1}" '
        f'rx="{width / 11:.0f}" fill="{PAPER}" stroke="#0006"/><rect x="{border}" y="{border}" '
        f'width="{width - 2 * border}" height="{height - 2 * border}" rx="{width / 18:.0f}" '
        f'fill="{ground}"/>{drawing}</svg>'
    )


def _element_card(face: str, character: str, ground: str, ink: str, value: int = 0) -> str:
    emblem = _EMBLEMS[face]
    corner = f'<g transform="translate(23 24) scale(.5)">{emblem}</g>'
    pips = "".join(f'<circle cx="{85 - 9 * n}" cy="15" r="3"/>' for n in range(value))
    drawing = (
        f"{_glyph(character, 24, 35, 31) if character else corner}{pips}"
        f'<circle cx="50" cy="76" r="35" opacity=".13"/>'
        f'<g transform="translate(50 76) scale(.92)">{emblem}</g>'
    )
    return _card(100, 140, 4, ground, ink, drawing)


def _chess_card(character: str, ground: str, ink: str, mark: str) -> str:
    end = (
        f'{_glyph(character, 20, 31, 29)}<g transform="translate(20 44)">{mark}</g>'
        f'<path {_LINE} opacity=".55" d="M7 80V61h8v7h-4M33 80V61h-8v7h4M7 56H33"/>'
    )
    return _card(40, 160, 2, ground, ink, f'{end}<g transform="rotate(180 20 80)">{end}</g>')


def _back(width: int, height: int, border: int) -> str:
    lattice = (
        '<pattern id="p" width="12" height="12" patternUnits="userSpaceOnUse">'
        f'<path {_LINE} opacity=".4" d="M6 0 12 6 6 12 0 6z"/></pattern>'
        f'<rect x="{2 * border}" y="{2 * border}" width="{width - 4 * border}" '
        f'height="{height - 4 * border}" fill="url(#p)" stroke="currentColor"/>'
    )
    return _card(width, height, border, "#6e2420", GOLD, lattice)


@cache
def faces() -> Mapping[str, str]:
    """Every card's drawing by its face, and each game's back under `back-` and its name."""
    return {
        **{face: _element_card(face, *look) for face, look in (ELEMENTS | _FUNCTIONS).items()},
        **{
            suit + rank: _chess_card(character, ground, ink, mark)
            for suit, (characters, ground, ink, mark) in _SUITS.items()
            for rank, character in zip(_RANKS, characters, strict=True)
        },
        "back-five-elements": _back(100, 140, 4),
        "back-four-colours": _back(40, 160, 2),
    }


def address(face: str) -> str:
    """A card's drawing as an address that needs no server."""
    # Some browsers put no image on a canvas unless it has a size of its own.
    sized = re.sub(r'viewBox="0 0 (\d+) (\d+)"', r'\g<0> width="\1" height="\2"', faces()[face])
    return "data:image/svg+xml," + quote(sized, safe=" =:/,;-.'")


def stylesheet(wanted: Iterable[str]) -> str:
    """A class for each face, so that a scene names its cards and never carries their drawings."""
    inks = {face: look[2] for face, look in (ELEMENTS | _FUNCTIONS).items()}
    inks |= {suit + rank: look[2] for suit, look in _SUITS.items() for rank in _RANKS}
    return "".join(
        f'.pz-face-{face}{{background-image:url("{address(face)}");--ink:{inks.get(face, GOLD)}}}\n'
        for face in wanted
    )
