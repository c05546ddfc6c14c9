"""The usual sizes of a canvas."""

from core_models.landscape.settings import PRINT_PPI
from core_models.settings import tr_noop
from desktop_app.config.language import tr

PER_CM = PRINT_PPI / 2.54
CANVASES = {
    tr_noop("Album Leaf"): (640, 512),
    tr_noop("Hanging Scroll"): (512, 1152),
    tr_noop("Handscroll"): (3072, 512),
}


def in_centimetres(width: int, height: int) -> str:
    return tr("{width} × {height} cm", width=f"{width / PER_CM:.1f}", height=f"{height / PER_CM:.1f}")
