"""The paper as a Word document, with real headings and tables and a chart that can be edited."""

from __future__ import annotations

import io
import re
import zipfile
from datetime import datetime
from pathlib import Path
from typing import Any

import docx
import numpy as np
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Pt, RGBColor
from xlsxwriter import Workbook

from core.exporting.listing import Listing, shown
from core.exporting.paper import APPROVAL_BLOCK, SIGNATORIES, SIGNATURE, Paper, Section
from core.exporting.sheet import ACCENT, text_width
from core.files import replacing
from core.planning.plan import Plan
from core.text import Text, say
from core.text.languages import current_language

# In characters.
_LINE, _LEAST_NAMES = 84, 24
_PAGE, _MARGIN, _WIDTH, _CHART_HEIGHT = (Cm(21), Cm(29.7)), Cm(1.7), Cm(17.6), Cm(5.2)
_GREY, _RULE, _TINT = "5B6776", "D5DAE1", "E8F1F8"
# Each style's size, and the space before and after it, in points.
_STYLES = {
    "Normal": (9.5, 0, 3),
    "Title": (17, 2, 2),
    "Subtitle": (11, 0, 0),
    "Heading 1": (11.5, 8, 3),
    "List Bullet": (9.5, 0, 1),
    "Caption": (8, 2, 2),
    "No Spacing": (8.5, 1, 1),
    "Footer": (8, 0, 0),
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MOST_PAST = 12
# XlsxWriter leaves unsaid what Excel 2007 takes for granted: straight lines, with gaps for blanks.
_FOR_WORD = (
    (rb"</c:val>", rb'</c:val><c:smooth val="0"/>'),
    (rb'<c:pt idx="\d+"><c:v></c:v></c:pt>', b""),
    (rb"</c:chart>", rb'<c:dispBlanksAs val="gap"/></c:chart>'),
    (rb"<c:printSettings>", rb'<c:externalData r:id="rId1"/><c:printSettings>'),
)


def write_word(path: Path, paper: Paper) -> None:
    document = _blank(paper)
    block = document.add_paragraph("\n".join(map(str, APPROVAL_BLOCK)))
    block.paragraph_format.left_indent = _WIDTH - Cm(5.5)
    document.add_paragraph(_text(paper.institution), "Subtitle")
    document.add_paragraph(_text(paper.title), "Title")
    document.add_paragraph(_text(paper.standing), "Caption")
    _section(document, paper.decision)
    _chart(document, paper.plan)
    for section in paper.grounds:
        _section(document, section)
    for place, role in enumerate(SIGNATORIES):
        line = document.add_paragraph(f"{role}\t{'_' * 50}  ")
        line.add_run(f"({SIGNATURE})").font.size = Pt(8)
        line.paragraph_format.tab_stops.add_tab_stop(Cm(3))
        line.paragraph_format.space_before, line.paragraph_format.keep_with_next = Pt(10), not place
    for place, section in enumerate(paper.annexes):
        _section(document, section, new_page=not place)
    with replacing(path) as file:
        document.save(file)


def _text(text: Text) -> str:
    return _NOT_IN_XML.sub(" ", str(text))


def _xml(tag: str, attributes: str = "", inner: str = "") -> Any:
    return parse_xml(f"<w:{tag} {nsdecls('w')} {attributes}>{inner}</w:{tag}>")


def _blank(paper: Paper) -> Document:
    document = docx.Document()
    about, page = document.core_properties, document.sections[0]
    about.title, about.author = _text(paper.title), _text(paper.institution)[:255]
    about.comments, about.created, about.modified = "", datetime.now(), datetime.now()
    page.page_width, page.page_height = _PAGE
    page.left_margin = page.right_margin = page.bottom_margin = _MARGIN
    page.top_margin, page.footer_distance = Cm(1.4), Cm(0.8)
    locale = current_language().locale.replace("_", "-")
    # Figures and Latin names that are marked as Chinese break across lines at any character.
    document.styles.element.xpath("//w:docDefaults//w:lang")[0].attrib.update(
        {qn("w:val"): "en-GB" if locale.startswith("zh") else locale, qn("w:eastAsia"): "zh-CN"}
    )
    for name, (size, before, after) in _STYLES.items():
        style = document.styles[name]
        style.font.size, style.font.italic, layout = Pt(size), False, style.paragraph_format
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1
        fonts = style.element.get_or_add_rPr().get_or_add_rFonts().attrib
        fonts.clear()
        fonts.update(
            {qn("w:ascii"): "Calibri", qn("w:hAnsi"): "Calibri", qn("w:eastAsia"): "SimSun"}
        )
        style.font.bold = name in ("Title", "Heading 1")
        colour = ACCENT[1:] if style.font.bold else _GREY if size == 8 else "000000"
        style.font.color.rgb = RGBColor.from_string(colour)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    numbering = str(say("Page {page} of {pages}", page="<PAGE>", pages="<NUMPAGES>"))
    for place, piece in enumerate(re.split("[<>]", numbering)):
        if place % 2:
            footer._p.append(_xml("fldSimple", f'w:instr="{piece}"', "<w:r><w:t>1</w:t></w:r>"))
        else:
            footer.add_run(piece)
    return document


def _section(document: Document, section: Section, new_page: bool = False) -> None:
    heading = document.add_heading(_text(section.title), 1)
    heading.paragraph_format.page_break_before = new_page
    if str(section.lead):
        document.add_paragraph(_text(section.lead)).paragraph_format.keep_with_next = True
    for point in section.points:
        document.add_paragraph(_text(point), "List Bullet")
    if section.table:
        _table(document, section.table)
    if str(section.footnote):
        document.add_paragraph(_text(section.footnote), "Caption")


def _table(document: Document, listing: Listing) -> None:
    styles = [style for _, style in listing.columns]
    lines = [[str(title).replace("\n", " ") for title, _ in listing.columns]]
    lines += [list(map(shown, row, styles)) for row in listing.rows]
    # Headings and names wrap, and figures do not.
    widths = np.array(
        [
            3 + max(*map(text_width, [*head.split(), ""]), min(max(map(text_width, body)), 42))
            for head, *body in zip(*lines, strict=True)
        ]
    )
    # The names give way, so that no figure breaks even where a wider font stands in for ours.
    names = widths.argmax()
    widths[names] -= np.clip(widths.sum() - _LINE, 0, max(widths[names] - _LEAST_NAMES, 0))
    table = document.add_table(len(lines), len(styles))
    table.autofit = False
    rule = f'w:val="single" w:sz="4" w:color="{_RULE}"'
    borders = _xml("tblBorders", inner=f"<w:bottom {rule}/><w:insideH {rule}/>")
    table._tbl.tblPr.find(qn("w:tblLayout")).addprevious(borders)
    for column, width in zip(table.columns, widths / widths.sum() * _WIDTH, strict=True):
        column.width = int(width)
    # Word knows a style by its id, which is slow to look up for every cell.
    plain = document.styles["No Spacing"].style_id
    for at, (row, line) in enumerate(zip(table.rows, lines, strict=True)):
        row._tr.get_or_add_trPr().extend([_xml("cantSplit"), *[_xml("tblHeader")] * (not at)])
        strong = not at or at - 1 in listing.strong
        for cell, text, style, column in zip(row.cells, line, styles, table.columns, strict=True):
            cell.width, paragraph = column.width, cell.paragraphs[0]
            paragraph._p.style = plain
            paragraph.add_run(_text(text)).bold = strong or None
            paragraph.paragraph_format.keep_with_next = at < min(len(lines) - 1, 12) or None
            if style not in ("text", "prose"):
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if not at:
                cell._tc.get_or_add_tcPr().append(_xml("shd", f'w:val="clear" w:fill="{_TINT}"'))


def _chart(document: Document, plan: Plan) -> None:
    """Word and Excel keep a chart in the same XML, and Word keeps its data as a workbook."""
    content, package = _chart_book(plan), document.part.package
    assert package is not None
    xml = zipfile.ZipFile(io.BytesIO(content)).read("xl/charts/chart1.xml")
    for old, new in _FOR_WORD:
        xml = re.sub(old, new, xml)
    chart = Part(PackURI("/word/charts/chart1.xml"), CONTENT_TYPE.DML_CHART, xml, package)
    data = Part(PackURI("/word/embeddings/intake.xlsx"), CONTENT_TYPE.SML_SHEET, content, package)
    chart.relate_to(data, RELATIONSHIP_TYPE.PACKAGE)
    link = document.part.relate_to(chart, RELATIONSHIP_TYPE.CHART)
    drawing = parse_xml(
        f"<w:drawing {nsdecls('w', 'wp', 'a', 'c', 'r')}><wp:inline>"
        f'<wp:extent cx="{_WIDTH}" cy="{_CHART_HEIGHT}"/><wp:docPr id="1" name="chart"/>'
        '<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart">'
        f'<c:chart r:id="{link}"/></a:graphicData></a:graphic></wp:inline></w:drawing>'
    )
    drawing.xpath("//wp:docPr")[0].set("descr", str(say("Intake over time")))
    document.add_paragraph().add_run()._r.append(drawing)


def _chart_book(plan: Plan) -> bytes:
    (periods, history, _), total = plan.history(), plan.figures["intake"].total
    periods, history = periods[-_MOST_PAST:], history[-_MOST_PAST:]
    labels = [*map(plan.forecast.calendar.label, periods), *plan.labels]
    # The planned lines start from the last figure, so that the chart has no gap.
    before = np.append(np.full(len(history) - 1, np.nan), history[-1])
    edge = {"color": ACCENT, "width": 1, "dash_type": "dash"}
    series = (
        (say("Intake"), history, {"color": "#1B2430", "width": 1.75}),
        (say("Plan"), np.append(before, total.point), {"color": ACCENT, "width": 2.25}),
        (say("80% range"), np.append(before, total.lo80), edge),
        (say("80% range"), np.append(before, total.hi80), edge),
    )
    content, font = io.BytesIO(), {"name": "Calibri", "size": 8, "color": f"#{_GREY}"}
    with Workbook(content, {"in_memory": True, "strings_to_formulas": False}) as book:
        sheet, chart = book.add_worksheet("Data"), book.add_chart({"type": "line"})
        sheet.write_column(1, 0, labels)
        for at, (title, values, line) in enumerate(series, start=1):
            sheet.write_column(0, at, [str(title), *(v if v == v else None for v in values)])
            names, own = (["Data", 1, column, len(labels), column] for column in (0, at))
            chart.add_series(
                {"name": ["Data", 0, at], "categories": names, "values": own, "line": line}
            )
        grid = {"visible": True, "line": {"color": f"#{_RULE}"}}
        chart.set_x_axis({"num_font": {**font, "rotation": 360}, "line": grid["line"]})
        axis = {"num_font": font, "num_format": "#,##0", "line": {"none": True}}
        chart.set_y_axis({**axis, "major_gridlines": grid})
        chart.set_legend({"position": "right", "font": font, "delete_series": [3]})
        chart.set_chartarea({"border": {"none": True}})
        sheet.insert_chart(0, 6, chart)
    return content.getvalue()
