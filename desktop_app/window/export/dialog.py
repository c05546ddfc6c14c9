"""The dialogs for a photo's caption and for its export. The second is the first with the products above it."""

import dataclasses
from collections.abc import Container
from functools import partial
from typing import Any

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QPlainTextEdit, QRadioButton, QVBoxLayout, QWidget

from core_models.errors import InputError
from core_models.imaging.metadata.caption import Caption, parse_date
from desktop_app.config.language import sentence, tr
from desktop_app.widgets.controls import label
from desktop_app.widgets.dialogs import buttons_of
from desktop_app.widgets.settings_form import SettingsForm
from desktop_app.window.export.products import ARCHIVAL, PRODUCTS, Product, SharingSettings

_WIDTH = 560
_UNDER_A_RADIO_BUTTON = 24


class CaptionDialog(QDialog):
    """Once it is accepted, `caption` is what the user wrote."""

    def __init__(self, parent: QWidget, caption: Caption, title: str, accept_text: str) -> None:
        super().__init__(parent)
        self.caption = caption
        self.setWindowTitle(title)
        self.setMinimumWidth(_WIDTH)
        self.text, self.credit, self.date = (
            QPlainTextEdit(caption.text),
            QLineEdit(caption.credit),
            QLineEdit(caption.date),
        )
        self.text.setTabChangesFocus(True)
        self.text.setFixedHeight(4 * self.fontMetrics().lineSpacing())
        self.date.setPlaceholderText(tr("1923, 1923-06 or 1923-06-14"))
        self.problem = label(wrap=True)
        self.problem.hide()
        form = QFormLayout()
        for name, field in ((tr("Caption"), self.text), (tr("Credit"), self.credit), (tr("Date taken"), self.date)):
            form.addRow(name, field)
            field.setAccessibleName(name)
        self._column = QVBoxLayout(self)
        self._column.addLayout(form)
        self._column.addWidget(self.problem)
        self._column.addStretch()
        self._column.addWidget(buttons_of(self, accept_text))

    def accept(self) -> None:
        try:
            date = parse_date(self.date.text())
        except InputError as error:
            self.problem.setText(sentence(error))
            self.problem.show()
            self.date.setFocus()
            return
        # A text box changes line ends and no-break spaces, so what was not touched is kept as it came.
        text = self.text.toPlainText().strip() if self.text.document().isModified() else self.caption.text
        credit = self.credit.text() if self.credit.text() == self.caption.credit else self.credit.text().strip()
        self.caption = Caption(text, credit, date)
        super().accept()


class ExportDialog(CaptionDialog):
    """It always opens on the archival derivative, so that Return never loses depth or metadata."""

    def __init__(
        self, parent: QWidget, caption: Caption, settings: SharingSettings, unavailable: Container[Product]
    ) -> None:
        super().__init__(parent, caption, tr("Export"), tr("Export…"))
        self.product, self.settings = ARCHIVAL, settings
        self.choices: dict[str, QRadioButton] = {}
        products = QVBoxLayout()
        products.setSpacing(2)
        for product in PRODUCTS:
            choice = self.choices[product.title] = QRadioButton(tr(product.title))
            choice.setAccessibleName(choice.text())
            choice.setChecked(product is ARCHIVAL)
            choice.setEnabled(product not in unavailable)
            choice.toggled.connect(partial(self._choose, product))
            description = label(tr(product.description), "note", wrap=True)
            description.setContentsMargins(_UNDER_A_RADIO_BUTTON, 0, 0, 6)
            products.addWidget(choice)
            products.addWidget(description)
        self.sharing = SettingsForm(SharingSettings, self._adjust)
        self.sharing.setEnabled(False)
        for index, part in enumerate(
            (label(tr("For sharing"), "heading"), self.sharing, label(tr("Saved with the photo"), "heading"))
        ):
            self._column.insertWidget(index, part)
        self._column.insertLayout(0, products)
        self.sharing.show_settings(settings)
        self.choices[ARCHIVAL.title].setFocus()
        # Qt would keep it to two thirds of the screen, and clip the descriptions.
        self.ensurePolished()
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))

    def _choose(self, product: Product, is_chosen: bool) -> None:
        if is_chosen:
            self.product = product
            self.sharing.setEnabled(product.is_shared)

    def _adjust(self, _gesture: object, **changes: Any) -> None:
        self.settings = dataclasses.replace(self.settings, **changes)
