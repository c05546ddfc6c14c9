from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QColor, QEnterEvent, QIcon, QPixmap
from PySide6.QtWidgets import QApplication, QComboBox, QFrame, QVBoxLayout, QWidget

from core_models.repair.features.choices import OTHER_EYE, Feature
from core_models.settings import tr_noop
from desktop_app.canvas.surface import to_image
from desktop_app.config.language import tr
from desktop_app.editors.candidates import PAGE, CandidateEditor
from desktop_app.snapshots.steps.repair import FacePart
from desktop_app.widgets.controls import button, label, row, tile

_THUMBNAIL = QSize(132, 86)
_FEATURES = {
    Feature.LEFT_EYE: tr_noop("Eye on the left"),
    Feature.RIGHT_EYE: tr_noop("Eye on the right"),
    Feature.NOSE: tr_noop("Nose"),
    Feature.MOUTH: tr_noop("Mouth"),
}


class CandidateStrip(QFrame):
    """It floats over the foot of the canvas, so that the photo does not move under the brush when it appears."""

    def __init__(
        self,
        candidates: CandidateEditor,
        canvas: QWidget,
        on_done: Callable[[], object],
        on_points: Callable[[], object],
    ) -> None:
        super().__init__()
        self._candidates, self._canvas = candidates, canvas
        self.setObjectName("bar")
        self.setAccessibleName(tr("Candidates"))
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self._title, self._parts = label(), QComboBox()
        self._parts.setAccessibleName(tr("Feature"))
        self._parts.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._parts.activated.connect(lambda index: candidates.show_part(candidates.parts[index]))
        self._back = button(tr("Back"), lambda: candidates.show_page(candidates.first - PAGE), "compact")
        more = button(tr("More"), lambda: candidates.show_page(candidates.first + PAGE), "compact")
        done = button(tr("Done"), on_done, "compact")
        points = button(tr("Wrong Place? Move the Points"), on_points, "compact")
        self._guess = label(tr("A moustache or a shaven lip is a guess. If it is wrong, try Candidate 2."), "note")
        self._tiles = [tile(tr("Candidates"), _THUMBNAIL, partial(self._choose, slot)) for slot in range(PAGE + 1)]
        for widget in self._tiles:
            widget.setCheckable(True)
            widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 6, 8, 6)
        layout.addLayout(row(self._title, self._parts, None, points, self._back, more, done))
        layout.addLayout(row(*self._tiles, spacing=2))
        layout.addWidget(self._guess)
        QVBoxLayout(canvas).addWidget(self, alignment=Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter)
        candidates.changed.connect(self._refresh)
        self.hide()

    def enterEvent(self, event: QEnterEvent) -> None:
        """The pointer has not left the canvas for its child, so the brush's ring would stay on the eye."""
        QApplication.sendEvent(self._canvas, QEvent(QEvent.Type.Leave))

    def _refresh(self) -> None:
        candidates = self._candidates
        self.setVisible(candidates.part is not None)
        if candidates.part is None:
            return
        names = [self._name_of(part) for part in candidates.parts]
        if names != [self._parts.itemText(index) for index in range(self._parts.count())]:
            self._parts.clear()
            self._parts.addItems(names)
        self._parts.setCurrentIndex(candidates.parts.index(candidates.part))
        self._parts.setVisible(len(names) > 1)
        self._title.setText(names[0] if len(names) == 1 else tr("Choose for"))
        self._guess.setVisible(candidates.part.feature == Feature.MOUTH)
        self._back.setEnabled(candidates.first > 0)
        self._tiles[PAGE].setVisible(OTHER_EYE in candidates.offered)
        for widget, choice in zip(self._tiles, candidates.offered, strict=False):
            name = tr("Use the other eye") if choice == OTHER_EYE else tr("Candidate {number}", number=choice + 1)
            made = candidates.made.get(choice)
            widget.setText(name)
            widget.setAccessibleName(name)
            widget.setIcon(QIcon(_scaled(made.thumbnail) if made else _blank()))
            widget.setEnabled(made is not None)
            widget.setChecked(choice == candidates.choice)

    def _name_of(self, part: FacePart) -> str:
        """Faces are numbered from the left."""
        assert self._candidates.step
        faces, name = self._candidates.step.repaired_faces, tr(_FEATURES[part.feature])
        order = sorted({each.face for each in self._candidates.parts}, key=lambda index: faces[index].x)
        return tr("Face {number}: {feature}", number=order.index(part.face) + 1, feature=name) if order[1:] else name

    def _choose(self, slot: int) -> None:
        self._candidates.choose(self._candidates.offered[slot])


def _scaled(thumbnail: np.ndarray) -> QPixmap:
    """An icon is never drawn larger than it is, and a small face's would be. Twice the size serves a dense screen."""
    keep, smooth = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    return QPixmap.fromImage(to_image(thumbnail).scaled(_THUMBNAIL * 2, keep, smooth))


def _blank() -> QPixmap:
    pixmap = QPixmap(_THUMBNAIL)
    pixmap.fill(QColor(128, 128, 128, 50))
    return pixmap
