"""The questions about a sheet of paper: how large it is, and how it is exported."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QRadioButton,
    QWidget,
)

from core_models.landscape.raster import SCALES
from core_models.landscape.settings import MAX_EXPORT_MEGAPIXELS, MAX_MEGAPIXELS, MAX_SIDE, PRINT_PPI, canvas_fits
from core_models.settings import tr_noop
from desktop_app.config.language import tr
from desktop_app.editors.landscape.editor import LandscapeEditor
from desktop_app.snapshots.landscape import PrintOptions
from desktop_app.widgets.controls import label, row
from desktop_app.widgets.dialogs import buttons_of
from desktop_app.workspaces.landscape.canvases import CANVASES, PER_CM, in_centimetres

_SHEETS_CM = {"A5": (14.8, 21), "A4": (21, 29.7), "A3": (29.7, 42), "A2": (42, 59.4)}


def fits(editor: LandscapeEditor, width: int, height: int) -> bool:
    """Return whether a canvas may be this large, and tell the user if not."""
    if not (is_allowed := canvas_fits(width, height)):
        text = tr(
            "A canvas can be up to {side} pixels a side and {area} megapixels.", side=MAX_SIDE, area=MAX_MEGAPIXELS
        )
        editor.noticed.emit(text, [])
    return is_allowed


def ask_size(parent: QWidget) -> list[int] | None:
    """Return a new canvas's width and height in pixels."""
    presets = {tr(name): size for name, size in CANVASES.items()}
    for name, sides in _SHEETS_CM.items():
        short, long = (round(side * PER_CM) for side in sides)
        presets |= {tr("{name} upright", name=name): (short, long), tr("{name} wide", name=name): (long, short)}
    return _ask_lengths(parent, tr("New Landscape"), {tr("Width"): 1240, tr("Height"): 874}, 16, presets)


def ask_margins(parent: QWidget) -> list[int] | None:
    """Return the pixels to add at the left, the top, the right and the bottom."""
    return _ask_lengths(
        parent, tr("Extend Canvas…"), {tr("Left"): 0, tr("Top"): 0, tr("Right"): 295, tr("Bottom"): 0}, 0, {}
    )


def usual_print(size: tuple[int, int]) -> PrintOptions:
    """300 ppi. A canvas under A5, as the leaf and the scrolls are, prints at twice its size."""
    return PrintOptions(4, enlargement=2) if min(size) < round(_SHEETS_CM["A5"][0] * PER_CM) else PrintOptions(2)


def ask_print(parent: QWidget, size: tuple[int, int], last: PrintOptions, is_format_1: bool) -> PrintOptions | None:
    dialog, form = _dialog(parent, tr("Export…"))
    fitting = [scale for scale in SCALES if scale**2 * size[0] * size[1] <= MAX_EXPORT_MEGAPIXELS * 10**6]
    sheet, scales = QComboBox(), {scale: QRadioButton() for scale in SCALES}
    sheet.addItems([in_centimetres(times * size[0], times * size[1]) for times in fitting])
    form.addRow(tr("Print size"), sheet)

    def offer_scales() -> None:
        """No print is coarser than the canvas's own resolution, so few pixels mean a smaller print."""
        enlargement = fitting[sheet.currentIndex()]
        for scale, choice in scales.items():
            text = tr_noop("{times}×: {width} × {height} pixels, {ppi} ppi")
            if scale not in fitting:
                text = tr_noop("{times}×: too large, as it passes {most} megapixels")
            elif scale < enlargement:
                text = tr_noop("{times}×: {width} × {height} pixels, for a smaller print")
            pixels = {"width": scale * size[0], "height": scale * size[1], "ppi": scale * PRINT_PPI // enlargement}
            choice.setText(tr(text, times=scale, most=MAX_EXPORT_MEGAPIXELS, **pixels))
        if not any(scales[scale].isChecked() for scale in fitting if scale >= enlargement):
            scales[enlargement].setChecked(True)

    def fit_sheet(scale: int) -> None:
        sheet.setCurrentIndex(min(sheet.currentIndex(), fitting.index(scale)))

    for scale, choice in scales.items():
        form.addRow(choice)
        choice.setEnabled(scale in fitting)
        choice.clicked.connect(lambda _, scale=scale: fit_sheet(scale))
    scales[last.scale].setChecked(True)
    sheet.setCurrentIndex(fitting.index(last.enlargement) if last.enlargement in fitting else 0)
    sheet.currentIndexChanged.connect(offer_scales)
    offer_scales()
    note = (
        tr("Danqing 0.1 painted this, so larger sizes are only stretched. Layers, or no paper, paint it anew.")
        if is_format_1
        else tr("Larger sizes are the same picture, with finer brushwork.")
    )
    form.addRow(label(note, "note", wrap=True))
    paper, layers = QCheckBox(tr("With the paper")), QCheckBox(tr("As layers: paper, colour, ink, inscription (PSD)"))
    paper.setToolTip(tr("Without it the ground is clear, for printing on real paper."))
    for box, is_on in ((paper, last.paper), (layers, last.layers)):
        box.setChecked(is_on)
        form.addRow(box)
    if not _accepted(dialog, form, tr("Export…")):
        return None
    chosen = next(scale for scale, choice in scales.items() if choice.isChecked())
    return PrintOptions(chosen, paper.isChecked(), layers.isChecked(), fitting[sheet.currentIndex()])


def _ask_lengths(
    parent: QWidget, title: str, fields: Mapping[str, int], least: int, presets: Mapping[str, tuple[int, int]]
) -> list[int] | None:
    """Each length has a box in centimetres and one in pixels, which follow each other."""
    dialog, form = _dialog(parent, title)
    in_pixels: list[QDoubleSpinBox] = []
    if presets:
        sheets = QComboBox(placeholderText=tr("Choose a size"), maxVisibleItems=len(presets))
        sheets.addItems(list(presets))
        sheets.textActivated.connect(lambda name: list(map(QDoubleSpinBox.setValue, in_pixels, presets[name])))
        form.addRow(tr("Size"), sheets)
    for name, value in fields.items():
        centimetres = QDoubleSpinBox(decimals=1, minimum=least / PER_CM, maximum=MAX_SIDE / PER_CM, suffix=" cm")
        pixels = QDoubleSpinBox(decimals=0, minimum=least, maximum=MAX_SIDE, suffix=" px")
        for box, other, factor in ((centimetres, pixels, PER_CM), (pixels, centimetres, 1 / PER_CM)):
            box.setAccessibleName(name + box.suffix())
            box.valueChanged.connect(partial(_follow, other, factor))
        pixels.setValue(value)
        in_pixels.append(pixels)
        form.addRow(name, row(centimetres, pixels))
    form.addRow(label(tr("A 2× export prints this size at 300 ppi."), "note"))
    return [round(box.value()) for box in in_pixels] if _accepted(dialog, form, tr("OK")) else None


def _follow(box: QDoubleSpinBox, factor: float, value: float) -> None:
    with QSignalBlocker(box):
        box.setValue(value * factor)


def _dialog(parent: QWidget, title: str) -> tuple[QDialog, QFormLayout]:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title.removesuffix("…"))
    form = QFormLayout(dialog, verticalSpacing=10)
    form.setContentsMargins(16, 16, 16, 14)
    return dialog, form


def _accepted(dialog: QDialog, form: QFormLayout, verb: str) -> bool:
    form.addRow(buttons_of(dialog, verb))
    is_accepted = bool(dialog.exec())
    dialog.deleteLater()
    return is_accepted
