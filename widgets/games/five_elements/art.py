"""The Five Elements cards, drawn in SVG. No card is told from another by colour alone."""

from math import cos, pi, sin

from paizhuo.widgets.scenes.art import GOLD, LINE, PAPER, CardArt, back, glyph, outline

ELEMENTS = {
    "metal": ("金", "#dfe3e6", "#39424a"),
    "wood": ("木", "#2f8447", PAPER),
    "water": ("水", "#173f78", PAPER),
    "fire": ("火", "#c8372a", PAPER),
    "earth": ("土", "#dca53f", "#3d2708"),
}
"""Each element's character, ground and ink."""

# Emblems fill a square from -30 to 30, in `currentColor`.
_WAVE = "q7-9 14 0t14 0 14 0 14 0"
_EMBLEMS = {
    "metal": '<path fill-rule="evenodd" d="M0-27a27 27 0 1 0 .01 0zM0-23a23 23 0 1 1-.01 0z'
    'M0-20.5a20.5 20.5 0 1 0 .01 0zM-8-8h16v16h-16z"/>',
    "wood": '<path d="M0-31 14-12H7L21 5H11L27 21H4V31H-4V21H-27L-11 5H-21L-7-12H-14z"/>',
    "water": f'<path {LINE} stroke-width="6" d="M-28-16{_WAVE}M-28 1{_WAVE}M-28 18{_WAVE}"/>',
    "fire": '<path fill-rule="evenodd" d="M1-32C5-18 23-9 23 9A23 22 0 0 1-23 9C-23 0-18-6-14-11'
    'C-13-5-11-3-8-2C-10-14-6-25 1-32zM0 4C-3 10-9 13-9 19A9 8 0 0 0 9 19C9 13 3 10 0 4z"/>',
    "earth": '<path d="M-30 13-10-23 3 0 12-12 30 13zM-30 18H30V24H-30z"/>',
    "generate": f'<path {LINE} stroke-width="6" d="M23 8A24 24 0 1 1 14-20"/>'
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


def _element_card(face: str, character: str, ground: str, ink: str, value: int = 0) -> str:
    emblem = _EMBLEMS[face]
    corner = f'<g transform="translate(23 24) scale(.5)">{emblem}</g>'
    pips = "".join(f'<circle cx="{85 - 9 * n}" cy="15" r="3"/>' for n in range(value))
    drawing = (
        f"{glyph(character, 24, 35, 31) if character else corner}{pips}"
        f'<circle cx="50" cy="76" r="35" opacity=".13"/>'
        f'<g transform="translate(50 76) scale(.92)">{emblem}</g>'
    )
    return outline(100, 140, 4, ground, ink, drawing)


FACES = {
    face: CardArt(_element_card(face, *look), look[2])
    for face, look in (ELEMENTS | _FUNCTIONS).items()
}
BACK = back(100, 140, 4)
