"""Qt reads Markdown into a cramped document with boxed tables, and applies no style sheet to it."""

import re

from PySide6.QtGui import (
    QPalette,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextLength,
    QTextTable,
)

_LINE_HEIGHT = 125
"""In per cent."""


def typeset(document: QTextDocument, palette: QPalette) -> None:
    """Space the text, rule the tables, and give each heading the anchor that GitHub gives it."""
    whole = QTextCursor(document)
    whole.beginEditBlock()
    for number in range(document.blockCount()):
        _set_block(QTextCursor(document.findBlockByNumber(number)), palette)
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            _set_table(frame, palette)
    whole.endEditBlock()


def anchor_of(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _set_block(cursor: QTextCursor, palette: QPalette) -> None:
    style, text = cursor.blockFormat(), cursor.block().text()
    if style.headingLevel():
        style.setTopMargin(0 if cursor.atStart() else 24)
        style.setBottomMargin(8)
        anchor = QTextCharFormat()
        anchor.setAnchor(True)
        anchor.setAnchorNames([anchor_of(text)])
        cursor.movePosition(cursor.MoveOperation.EndOfBlock, cursor.MoveMode.KeepAnchor)
        cursor.mergeCharFormat(anchor)
    elif style.hasProperty(style.Property.BlockCodeFence):
        style.setBackground(palette.window())
        style.setNonBreakableLines(False)
    elif "\N{OBJECT REPLACEMENT CHARACTER}" not in text:  # A picture's line would grow by as much.
        style.setLineHeight(_LINE_HEIGHT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    cursor.setBlockFormat(style)


def _set_table(table: QTextTable, palette: QPalette) -> None:
    style = table.format()
    style.setBorder(0)
    style.setCellSpacing(0)
    style.setCellPadding(6)
    style.setTopMargin(6)
    style.setBottomMargin(12)
    style.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
    table.setFormat(style)
    for index in range(table.rows() * table.columns()):
        cell = table.cellAt(*divmod(index, table.columns()))
        ruled = cell.format().toTableCellFormat()
        ruled.setBottomBorder(1)
        ruled.setBottomBorderStyle(style.BorderStyle.BorderStyle_Solid)
        ruled.setBottomBorderBrush(palette.mid())
        cell.setFormat(ruled)
