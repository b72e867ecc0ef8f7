"""Setting a page of text, tables and one chart as a PDF."""

from __future__ import annotations

import html
import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import (
    QBuffer,
    QCoreApplication,
    QEvent,
    QMarginsF,
    QPointF,
    QRectF,
    QSizeF,
    Qt,
    QUrl,
)
from PySide6.QtGui import (
    QFontDatabase,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QRawFont,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtPrintSupport import QPrinter

from core.exporting.listing import Listing, Style, shown
from core.files import replacing
from core.text import Text, say
from ui.charts.chart import Chart
from ui.language import language_font
from ui.theme import LIGHT

# A section that takes no more of a page than this is not parted between two.
_KEPT_WHOLE = 0.45
# Of a longer one, at least this much stays with its heading.
_KEPT_WITH_HEADING = 0.15
# Pages are laid out at so many dots to the inch.
_DOTS, _FOOTER, _CHART_SIZE = 96, 22, (680, 200)
PICTURE = '<img src="chart" width={} height={}>'.format(*_CHART_SIZE)
_STYLE = f"""
body {{ color: {LIGHT.text}; }}
h1 {{ color: {LIGHT.accent}; }}
h3 {{ margin-top: 16px; margin-bottom: 4px; }}
p, ul {{ margin-top: 4px; margin-bottom: 4px; }}
table {{ border-collapse: collapse; }}
th {{ background-color: {LIGHT.accent}; color: white; }}
td {{ border-bottom: 1px solid {LIGHT.border}; }}
.bare {{ border-bottom: none; }}
.words {{ padding-left: 12px; }}
.strong {{ font-weight: bold; background-color: {LIGHT.stripe}; }}
.hint {{ color: {LIGHT.muted}; }}
"""


def write_pdf(path: Path, title: Text, body: str, draw: Callable[[Chart], None]) -> None:
    """Writes the body as a PDF. `draw` fills the chart that stands where the body has PICTURE."""
    content = QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(content)
    writer.setTitle(str(title))
    writer.setResolution(_DOTS)
    set_pages(writer, title, body, draw)
    with replacing(path) as file:
        file.write(_searchable(bytes(content.data().data()), body + str(_numbering(1, 1))))


def _searchable(pdf: bytes, text: str) -> bytes:
    """The PDF with the text's own characters in place of radicals and dashes that look the same.

    Qt names each glyph by the lowest code that has it, so 人 would be searched and copied as ⼈.
    """
    font = QRawFont.fromFont(language_font(), QFontDatabase.WritingSystem.SimplifiedChinese)
    meant = {
        font.glyphIndexesForString(one)[0]: one for one in set(text) if "\x7f" < one < "\uffff"
    }
    meant.pop(0, None)

    def character(code: re.Match[bytes]) -> bytes:
        named = chr(int(code[1], 16))
        return b"<%04X>" % ord(meant.get(font.glyphIndexesForString(named)[0], named))

    def table(found: re.Match[bytes]) -> bytes:
        return re.sub(rb"<(2[0-9A-F]{3})>", character, found[0])

    # Qt leaves these tables uncompressed, and no length changes.
    return re.sub(rb"(?s)beginbfrange.*?endbfrange", table, pdf)


def _numbering(page: int, pages: int) -> Text:
    return say("Page {page} of {pages}", page=page, pages=pages)


def set_pages(
    device: QPdfWriter | QPrinter, title: Text, body: str, draw: Callable[[Chart], None]
) -> None:
    document, scale = _document(device, body), device.logicalDpiX() / _DOTS
    document.addResource(document.ResourceType.ImageResource, QUrl("chart"), _picture(title, draw))
    page = document.pageSize()
    keep_headings_with_their_text(document)
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.setFont(document.defaultFont())
        for place in range(document.pageCount()):
            if place:
                device.newPage()
            painter.save()
            painter.translate(0, -place * page.height())
            document.drawContents(painter, QRectF(QPointF(0, place * page.height()), page))
            painter.restore()
            numbering = _numbering(place + 1, document.pageCount())
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
            painter.drawText(
                QRectF(0, page.height(), page.width(), _FOOTER), corner, str(numbering)
            )


def fits_one_page(body: str, any_width: bool) -> bool:
    """Whether it takes only one page, and unless `any_width` will do, is no wider than that."""
    content = QBuffer()
    document = _document(QPdfWriter(content), body)
    # Qt makes a table of full width a pixel or two wider than the page.
    narrow = any_width or document.size().width() < 1.01 * document.pageSize().width()
    return narrow and document.pageCount() == 1


def _document(device: QPdfWriter | QPrinter, body: str) -> QTextDocument:
    device.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    device.setPageMargins(QMarginsF(14, 12, 14, 8), QPageLayout.Unit.Millimeter)
    scale, document, font = device.logicalDpiX() / _DOTS, QTextDocument(), language_font()
    font.setPixelSize(11)
    document.setDefaultFont(font)
    document.setUseDesignMetrics(True)
    document.setDefaultStyleSheet(_STYLE)
    # By default a narrow column breaks a name in the middle of a word.
    wrapping = document.defaultTextOption()
    wrapping.setWrapMode(wrapping.WrapMode.WordWrap)
    document.setDefaultTextOption(wrapping)
    document.setHtml(body)
    document.setPageSize(QSizeF(device.width() / scale, device.height() / scale - _FOOTER))
    return document


def keep_headings_with_their_text(document: QTextDocument) -> None:
    """Moves headings that would be stranded.

    Qt knows no "keep with next", so a section that would begin too low starts a new page.
    """
    layout, page = document.documentLayout(), document.pageSize().height()
    blocks = (document.findBlockByNumber(place) for place in range(document.blockCount()))
    headings = [block for block in blocks if block.blockFormat().headingLevel() > 1]
    ends = [*(heading.previous() for heading in headings[1:]), document.lastBlock()]
    for heading, end in zip(headings, ends, strict=False):
        document.pageCount()
        top = layout.blockBoundingRect(heading).top()
        height = layout.blockBoundingRect(end).bottom() - top
        needed = height if height <= _KEPT_WHOLE * page else _KEPT_WITH_HEADING * page
        if top % page + needed > page:
            broken = heading.blockFormat()
            broken.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(heading).setBlockFormat(broken)


def escaped(text: Text) -> str:
    return html.escape(str(text))


def table_html(listing: Listing) -> str:
    def cell(tag: str, text: Text, style: Style) -> str:
        side = "left class=words" if style in ("text", "prose") else "right"
        return f"<{tag} align={side}>{escaped(text)}</{tag}>"

    styles = [style for _, style in listing.columns]
    head = "".join(cell("th", title, style) for title, style in listing.columns)
    body = "".join(
        f"<tr{' class=strong' * (place in listing.strong)}>"
        + "".join(cell("td", shown(v, s), s) for v, s in zip(line, styles, strict=True))
        + "</tr>"
        for place, line in enumerate(listing.rows)
    )
    return f"<table width=100% cellpadding=3><thead><tr>{head}</tr></thead>{body}</table>"


def _picture(title: Text, draw: Callable[[Chart], None]) -> QImage:
    chart = Chart(title, LIGHT)
    chart.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    chart.setStyleSheet("border: none")
    chart.resize(*_CHART_SIZE)
    chart.show()
    draw(chart)
    # Each drawing tells the axes how much room their figures need, and they then ask for it.
    for _ in range(3):
        chart.grab()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    image = chart.picture()
    chart.deleteLater()
    return image
