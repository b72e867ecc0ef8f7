"""The models' settings, in a form that is generated from the catalogue."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QStackedWidget, QWidget

from core.models.catalogue import MODELS
from core.models.options import Option
from core.project.recipe import Setting
from ui.session import Session
from ui.widgets.controls import Counter, Picker, holder
from ui.widgets.form_dialog import FormDialog

Value = bool | int | float | str


class ModelSettings(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Model settings", "For analysts. The defaults suit most offices.")
        self._session, forms = session, QStackedWidget()
        self.fields: dict[tuple[str, Option], tuple[QWidget, Callable[[], Value]]] = {}
        models = [model for model in MODELS if model.options]
        for model in models:
            form, values = QFormLayout(), model.settings(session.recipe)
            form.setContentsMargins(0, 0, 0, 0)
            for option in model.options:
                self.fields[model.name, option] = _field(option, values[option.name])
                form.addRow(option.label, self.fields[model.name, option][0])
            forms.addWidget(holder(form))
        self.model = Picker("Model", lambda _: forms.setCurrentIndex(self.model.currentIndex()))
        self.model.offer([(model.title, model.name) for model in models], session.recipe.model)
        forms.setCurrentIndex(self.model.currentIndex())
        self.form.addRow("Model", self.model)
        self.form.addRow(forms)

    def apply(self) -> None:
        settings = [
            Setting(model=model, name=option.name, value=read())
            for (model, option), (_, read) in self.fields.items()
            if read() != option.default
        ]
        self._session.edit_recipe("change a model's settings", settings=settings)


def _field(option: Option, value: Value) -> tuple[QWidget, Callable[[], Value]]:
    match option.default:
        case bool():
            box = QCheckBox()
            box.setChecked(bool(value))
            return box, box.isChecked
        case int():
            counter = Counter(option.label, int(option.low), int(option.high), lambda _: None)
            counter.show_value(int(value))
            return counter, counter.value
        case float():
            spin = QDoubleSpinBox(decimals=4, minimum=option.low, maximum=option.high)
            spin.setStepType(spin.StepType.AdaptiveDecimalStepType)
            spin.setValue(float(value))
            return spin, spin.value
    picker = Picker(option.label, lambda _: None)
    picker.offer(option.choices, value)
    return picker, lambda: picker.value
