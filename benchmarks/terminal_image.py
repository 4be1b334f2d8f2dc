"""Drawing a terminal's cells as an image, with Pillow and the font DejaVu Sans Mono."""

from functools import cache

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.color import ColorSystem
from rich.terminal_theme import DIMMED_MONOKAI

CELL_WIDTH = 9
CELL_HEIGHT = 18
FONT_SIZE = 15
MARGIN = 8
OVERSAMPLING = 4  # Dots and curves are drawn this many times larger, and shrunk to smooth them.
BRAILLE = 0x2800
# The column and the row of each of a braille character's eight bits.
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
# Terminals draw these themselves, so that they fill the cell: left, top, right and bottom, in eighths.
BLOCKS = {"▐": (4, 0, 8, 8), "▌": (0, 0, 4, 8)} | {
    char: (0, 7 - level, 8, 8) for level, char in enumerate("▁▂▃▄▅▆▇█")
}


@cache
def glyph(char, bold):
    """A character's mask."""
    width, height = CELL_WIDTH * OVERSAMPLING, CELL_HEIGHT * OVERSAMPLING
    if BRAILLE <= ord(char) < BRAILLE + 256:
        mask = Image.new("L", (width, height))
        for bit, (column, row) in enumerate(BRAILLE_DOTS):
            if (ord(char) - BRAILLE) >> bit & 1:
                centre = ((column + 0.5) * width / 2, (row + 0.5) * height / 4)
                ImageDraw.Draw(mask).circle(centre, width / 6, fill=255)
        return mask.reduce(OVERSAMPLING)
    mask = Image.new("L", (CELL_WIDTH * max(cell_len(char), 1), CELL_HEIGHT))
    if char in BLOCKS:
        sizes = [CELL_WIDTH, CELL_HEIGHT] * 2
        mask.paste(
            255, [round(eighths * size / 8) for eighths, size in zip(BLOCKS[char], sizes, strict=True)]
        )
    else:
        font = ImageFont.truetype(f"DejaVuSansMono{'-Bold' if bold else ''}.ttf", FONT_SIZE)
        ImageDraw.Draw(mask).text((0, 0), char, 255, font)
    return mask


def colours(style, system):
    """The colours of a style's text and background, on a terminal with that colour system."""
    ink, paper = DIMMED_MONOKAI.foreground_color, DIMMED_MONOKAI.background_color
    if style.color:
        ink = style.color.downgrade(system).get_truecolor(DIMMED_MONOKAI)
    if style.bgcolor:
        paper = style.bgcolor.downgrade(system).get_truecolor(DIMMED_MONOKAI, foreground=False)
    if style.dim:
        ink = [(2 * own + behind) // 3 for own, behind in zip(ink, paper, strict=True)]
    return (tuple(paper), tuple(ink)) if style.reverse else (tuple(ink), tuple(paper))


def draw_cells(lines, columns, system=ColorSystem.TRUECOLOR):
    """An image of lines of Rich segments."""
    size = (columns * CELL_WIDTH + 2 * MARGIN, len(lines) * CELL_HEIGHT + 2 * MARGIN)
    _, background = colours(lines[1][-1].style, system)
    image = Image.new("RGB", size, background)
    for row, line in enumerate(lines):
        x, y = MARGIN, MARGIN + row * CELL_HEIGHT
        for text, style, _ in line:
            if not style:
                x += cell_len(text) * CELL_WIDTH
                continue
            ink, paper = colours(style, system)
            end = x + cell_len(text) * CELL_WIDTH
            image.paste(paper, (x, y, end, y + CELL_HEIGHT))
            if style.underline:
                image.paste(ink, (x, y + CELL_HEIGHT - 2, end, y + CELL_HEIGHT - 1))
            for char in text:
                if char != " ":
                    image.paste(ink, (x, y), glyph(char, bool(style.bold)))
                x += cell_len(char) * CELL_WIDTH
    return image


def contact_sheet(images, columns):
    """The images side by side, in rows of `columns`."""
    width = max(image.width for image in images) + MARGIN
    height = max(image.height for image in images) + MARGIN
    columns = min(columns, len(images))
    rows = -(-len(images) // columns)
    sheet = Image.new("RGB", (columns * width + MARGIN, rows * height + MARGIN), "#55585f")
    for index, image in enumerate(images):
        row, column = divmod(index, columns)
        sheet.paste(image, (MARGIN + column * width, MARGIN + row * height))
    return sheet
