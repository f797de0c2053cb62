"""Reading QR codes as a camera would, with a decoder that shares no code with the encoder."""

import io

import zxingcpp
from PIL import Image
from rich.cells import cell_len

_HALVES = {"█": (255, 255), "▀": (255, 0), "▄": (0, 255)}


def _read(image):
    return sorted(code.text for code in zxingcpp.read_barcodes(image, try_invert=False))


def in_screenshot(png, shrink=1):
    """The text of each code in a picture. `shrink` stands for the camera's distance."""
    return _read(Image.open(io.BytesIO(png)).convert("L").reduce(shrink))


def in_text(text):
    """The same for a terminal's text, light on dark, without its escape codes."""
    lines = ["".join(c * cell_len(c) for c in line) for line in text.splitlines()]
    image = Image.new("L", (max(map(len, lines)), 2 * len(lines)))
    for y, line in enumerate(lines):
        for x, character in enumerate(line):
            for half, shade in enumerate(_HALVES.get(character, (0, 0))):
                image.putpixel((x, 2 * y + half), shade)
    return _read(image.resize((6 * image.width, 6 * image.height), Image.Resampling.NEAREST))
