"""The models' settings, in a form that is generated from the catalogue."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QStackedWidget, QWidget

from core.models.catalogue import MODELS, Model
from core.models.interface import Value
from core.models.options import PRESET, Option
from core.project.recipe import ModelSetting
from core.text import say
from ui.session import Session
from ui.widgets.controls import Counter, DecimalBox, Picker, holder
from ui.widgets.form_dialog import FormDialog

_CHOICE_LABELS = {"default": say("default"), "published": say("published")}


@dataclass(frozen=True)
class SettingField:
    widget: QWidget
    read: Callable[[], Value]
    show: Callable[[Any], None]


class ModelSettings(FormDialog):
    def __init__(self, parent: QWidget, session: Session, models: Sequence[Model] = MODELS) -> None:
        super().__init__(
            parent, say("Model settings"), say("For analysts. The defaults suit most offices.")
        )
        self._session, forms = session, QStackedWidget()
        self.fields: dict[tuple[str, str], SettingField] = {}
        self._models = models = [model for model in models if model.options]
        for model in models:
            form, values = QFormLayout(), model.settings(session.recipe)
            form.setContentsMargins(0, 0, 0, 0)
            for option in model.options:
                field = _field(option, partial(self._picked, model, option))
                field.show(values[option.name])
                form.addRow(str(option.label), field.widget)
                self.fields[model.name, option.name] = field
            forms.addWidget(holder(form))
        self.model = Picker(
            say("Model"), lambda _: forms.setCurrentIndex(self.model.currentIndex())
        )
        self.model.offer([(model.title, model.name) for model in models], session.recipe.model)
        forms.setCurrentIndex(self.model.currentIndex())
        self.form.addRow(str(say("Model")), self.model)
        self.form.addRow(forms)

    def apply(self) -> None:
        settings = []
        for model in self._models:
            values = {o.name: self.fields[model.name, o.name].read() for o in model.options}
            preset = values.get(PRESET.name, PRESET.default)
            settings += [
                ModelSetting(model=model.name, name=option.name, value=values[option.name])
                for option in model.options
                if values[option.name] != option.of(preset)
            ]
        self._session.edit_recipe(say("change a model's settings"), settings=settings)

    def _picked(self, model: Model, changed: Option, value: Value) -> None:
        for option in model.options:
            if changed is PRESET and option.published is not None:
                self.fields[model.name, option.name].show(option.of(value))


def _field(option: Option, picked: Callable[[Value], None]) -> SettingField:
    match option.default:
        case bool():
            box = QCheckBox()
            return SettingField(box, box.isChecked, box.setChecked)
        case int():
            counter = Counter(option.label, int(option.low), int(option.high), lambda _: None)
            return SettingField(counter, counter.value, counter.show_value)
        case float():
            spin = DecimalBox(option.label, option.low, option.high, decimals=4)
            spin.setStepType(spin.StepType.AdaptiveDecimalStepType)
            return SettingField(spin, spin.value, spin.setValue)
    picker = Picker(option.label, picked)
    choices = [(_CHOICE_LABELS[choice], choice) for choice in option.choices]
    return SettingField(picker, lambda: picker.value, partial(picker.offer, choices))
