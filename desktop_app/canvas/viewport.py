from PySide6.QtCore import QObject, QPointF, QSizeF, Signal
from PySide6.QtGui import QTransform

from core_models.prepare.geometry import Framing

_LEAST_SCALE = 0.005
_MOST_SCALE = 32.0
_MARGIN = 20


class Viewport(QObject):
    """Which part of the picture is in view. Canvases that share one zoom and pan together.

    The picture is a framing of a source, in whose coordinates tools work. `centre` and anchors are in the picture's.
    """

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.framing = Framing((1, 1))
        self.view = QSizeF(1, 1)
        self.scale = 1.0
        """Widget pixels to a picture pixel."""
        self.centre = QPointF()
        self._is_fitted = True
        self._is_unrolled = False

    @property
    def picture(self) -> QSizeF:
        return QSizeF(*self.framing.size)

    def show_picture(self, width: int, height: int) -> None:
        self.framing = Framing((width, height))
        self.fit()

    def show_framing(self, framing: Framing) -> None:
        """Crop or turn the view. One that the user has zoomed stays on its spot, if that is still in the picture."""
        if framing == self.framing:
            return
        spot, self.framing = self.framing.to_source(self.centre.x(), self.centre.y()), framing
        if self._is_fitted or not framing.shows(*spot):
            self.fit()
        else:
            self._look_at(QPointF(*framing.to_result(*spot)))

    def resize_view(self, view: QSizeF) -> None:
        self.view = view
        if self._is_unrolled:
            self.unroll()
        elif self._is_fitted:
            self.fit()

    def fit(self) -> None:
        across = (self.view.width() - 2 * _MARGIN) / self.picture.width()
        down = (self.view.height() - 2 * _MARGIN) / self.picture.height()
        self.scale = min(max(min(across, down), _LEAST_SCALE), 4)
        self.centre = QPointF(self.picture.width(), self.picture.height()) / 2
        self._is_fitted, self._is_unrolled = True, False
        self.changed.emit()

    def unroll(self) -> None:
        """Show the picture at its full height from its right end, where a handscroll begins."""
        self.scale = min(max((self.view.height() - 2 * _MARGIN) / self.picture.height(), _LEAST_SCALE), 4)
        x = self.picture.width() - (self.view.width() / 2 - _MARGIN) / self.scale
        self.centre = QPointF(max(x, self.picture.width() / 2), self.picture.height() / 2)
        self._is_fitted, self._is_unrolled = False, True
        self.changed.emit()

    def zoom(self, factor: float, anchor: QPointF | None = None) -> None:
        """The picture point `anchor` stays where it is on screen."""
        anchor = self.centre if anchor is None else anchor
        scale = min(max(self.scale * factor, _LEAST_SCALE), _MOST_SCALE)
        centre = anchor + (self.centre - anchor) * (self.scale / scale)
        self.scale = scale
        self._look_at(centre)

    def zoom_to(self, scale: float) -> None:
        self.zoom(scale / self.scale)

    def pan(self, on_screen: QPointF) -> None:
        self._look_at(self.centre - on_screen / self.scale)

    def _look_at(self, centre: QPointF) -> None:
        # Some of the picture always stays in view.
        spare_x, spare_y = (max(side / 2 - _MARGIN, 0) / self.scale for side in (self.view.width(), self.view.height()))
        x = min(max(centre.x(), -spare_x), self.picture.width() + spare_x)
        y = min(max(centre.y(), -spare_y), self.picture.height() + spare_y)
        self.centre, self._is_fitted, self._is_unrolled = QPointF(x, y), False, False
        self.changed.emit()


def transform_of(framing: Framing) -> QTransform:
    """From the source to the framed picture."""
    return QTransform(*framing.matrix.T.ravel().tolist())
