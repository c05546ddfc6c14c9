"""Text under a picture. Qt sets it, as it finds a font for any script; painting on a QImage is safe on any thread."""

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter

_LAYOUT = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
_INK = QColor(38, 35, 31)


def type_size(pixels: np.ndarray) -> int:
    """Return a font size, in pixels, that reads well when the whole picture is on a screen."""
    return max(round(np.sqrt(pixels.shape[0] * pixels.shape[1]) / 45), 11)


def with_text_below(pixels: np.ndarray, text: str, size: int) -> np.ndarray:
    """Return uint8 RGB `pixels` with a white band added below, in which the text is centred and wrapped."""
    if not text:
        return pixels
    font, width, margin = QFont(), pixels.shape[1], size * 2 // 3
    font.setPixelSize(size)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    metrics, box = QFontMetrics(font), QRect(margin, margin, max(width - 2 * margin, 1), 0)
    is_too_wide = metrics.boundingRect(box, _LAYOUT, text).width() > box.width()  # One long word, such as an address.
    layout = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWrapAnywhere if is_too_wide else _LAYOUT
    box.setHeight(metrics.boundingRect(box, layout, text).height())
    band = QImage(width, box.height() + 2 * margin, QImage.Format.Format_RGBX8888)
    band.fill(Qt.GlobalColor.white)
    with QPainter(band) as painter:
        painter.setFont(font)
        painter.setPen(_INK)
        painter.drawText(box, layout, text)
    return np.vstack([pixels, np.frombuffer(band.constBits(), np.uint8).reshape(-1, width, 4)[..., :3]])
