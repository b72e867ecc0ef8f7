"""What a PDF says of its own text and fonts."""

import re

import pytest
from PySide6.QtGui import QFontDatabase

from core.text.languages import LANGUAGES, use_language
from ui.pdf import write_pdf


def test_chinese_is_set_in_a_simplified_face_and_can_be_searched(styled, tmp_path):
    if not QFontDatabase.hasFamily("Noto Sans CJK SC"):
        pytest.skip("It needs a font whose radicals share their glyphs with characters.")
    use_language(LANGUAGES["zh"])
    text = "招生人数–校长"
    write_pdf(tmp_path / "plan.pdf", "plan", f"<p>{text}</p>", lambda _: None)
    pdf = (tmp_path / "plan.pdf").read_bytes()
    assert not re.search(rb"/BaseFont /\S*CJKjp", pdf)
    tables = b"".join(re.findall(rb"(?s)beginbfrange.*?endbfrange", pdf))
    assert {chr(int(code, 16)) for code in re.findall(rb"<(\w{4})>", tables)} >= {*text, "页"}
