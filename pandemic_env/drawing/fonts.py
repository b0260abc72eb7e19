"""The one typeface, DejaVu Sans, which comes with matplotlib. SVG and pixels share its metrics."""

from functools import lru_cache
from pathlib import Path

from matplotlib import get_data_path
from PIL import ImageFont

from pandemic_env.drawing.shapes import Text

LINE_HEIGHT = 1.2
BASELINE = 0.96  # below the top of a line, which puts capitals and digits in its middle
_MEASURING_SIZE = 200  # large, so that rounding to pixels doesn't count


@lru_cache(maxsize=128)
def font(size: float, bold: bool) -> ImageFont.FreeTypeFont:
    file = Path(get_data_path(), "fonts", "ttf", f"DejaVuSans{'-Bold' * bold}.ttf")
    return ImageFont.truetype(str(file), size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=4096)
def extent(text: Text) -> tuple[float, float]:
    """The width and height of a line of text."""
    width = font(_MEASURING_SIZE, text.bold).getlength(text.text) * text.size / _MEASURING_SIZE
    return round(width, 1), round(text.size * LINE_HEIGHT, 1)
