"""Amounts in several currencies, brought into the first one that the sheets name."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from core.errors import Place
from core.importing.files.sheets import Sheet
from core.importing.parsing.words import Words, fold
from core.importing.plan_sheets.header import Header
from core.importing.plan_sheets.headings import InputHeading, read_heading, words_for
from core.project.meaning.inquiry import Inquiry
from core.project.questions import Question, figure_in
from core.text import say

# The currencies that have several spellings.
_SPELLINGS = tuple(
    map(
        Words,
        (
            "€ eur~ евро [欧歐]元",
            r"(?:us)?\$ usd dollars? долл~ 美元",
            *(rf"\$ {dollar}" for dollar in ("aud", "cad", "nzd", "sgd", "hkd")),
            "£ gbp pounds",
            r"₽ rub руб~\.? р\.",
            "¥ cny rmb 元 人民[币幣]",
        ),
    )
)


@dataclass
class Currencies:
    inquiry: Inquiry
    # The plan's. Empty until an amount names one.
    main: str = ""

    def rate(self, currency: str, place: Place) -> float:
        """What an amount in that currency is multiplied by."""
        main = self.main = self.main or currency
        alike = any(known.are(currency) and known.are(main) for known in _SPELLINGS)
        if not currency or alike or fold(currency) == fold(main):
            return 1
        question = Question(
            say("Some amounts are in {main} and some in {other}.", main=main, other=currency),
            place,
            f"{currency} rate",
            {"same": say("They are all in {main}", main=main)},
            "same",
            "plan",
            typed=say("What 1 {other} is worth in {main}", other=currency, main=main),
        )
        return figure_in(self.inquiry.ask(question)) or 1

    def converted(
        self,
        sheet: Sheet,
        header: Header,
        heading: InputHeading,
        column: int,
        amounts: Mapping[int, float | None],
    ) -> list[float | None]:
        """A column's amounts, by row. A currency is named in the cell, its row or its heading."""
        beside = [c for c, text in header.labels.items() if words_for("currency").are(text)]

        def rate(row: int) -> float:
            cell = sheet.cell(row, column)
            own = read_heading(cell, ()).currency if isinstance(cell, str) else ""
            named = (own, *(sheet.text(row, index) for index in beside), heading.currency)
            return self.rate(next(filter(None, named), ""), sheet.place(row, column))

        return [amount and amount * rate(row) for row, amount in amounts.items()]
