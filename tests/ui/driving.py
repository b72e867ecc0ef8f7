"""Working the window's parts as a user would."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication


def cells(table):
    model = table.model
    columns = range(model.columnCount())
    return [[model.index(row, c).data() for c in columns] for row in range(model.rowCount())]


def type_into(table, row, column, text):
    table.model.setData(table.model.index(row, column), text)


def tick(table, row, column, on):
    state = Qt.CheckState.Checked if on else Qt.CheckState.Unchecked
    table.model.setData(table.model.index(row, column), state.value, Qt.ItemDataRole.CheckStateRole)


def paste_into(table, row, column, text):
    QGuiApplication.clipboard().setText(text)
    table.view.clearSelection()
    table.view.setCurrentIndex(table.model.index(row, column))
    table.view.selectionModel().select(
        table.view.currentIndex(), table.view.selectionModel().SelectionFlag.Select
    )
    table.paste()


def row_of(table, text, column=0):
    return int(np.flatnonzero([line[column] == text for line in cells(table)])[0])


def visible(parent, kind):
    (dialog,) = (child for child in parent.findChildren(kind) if child.isVisible())
    return dialog
