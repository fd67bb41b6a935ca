"""Fonts for plots. Matplotlib's own has no Korean or Japanese, and it does not look for one that has."""

from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.text import Text

_ON_WINDOWS = ("Malgun Gothic", "Yu Gothic", "Meiryo")
_ON_MACOS = ("Apple SD Gothic Neo", "AppleGothic", "Hiragino Sans")
_ON_LINUX = ("Noto Sans CJK KR", "Noto Sans CJK JP", "Noto Sans KR", "NanumGothic", "UnDotum")
"""Matplotlib may list only the first face of Noto's file, which is JP. Each face has Hangul."""


def add_fallback_fonts(figure: Figure) -> None:
    """Let each text that is not plain ASCII fall back on those of the fonts that this computer has."""
    installed = get_font_names()
    fallbacks = [name for name in (*_ON_WINDOWS, *_ON_MACOS, *_ON_LINUX) if name in installed]
    for text in figure.findobj(Text):
        if not text.get_text().isascii():
            text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *fallbacks])))
