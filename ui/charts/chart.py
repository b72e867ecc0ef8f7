"""The base of every chart: titled axes, a legend, values on hover, and copy as a picture."""

from __future__ import annotations

import html
from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QGuiApplication,
    QHelpEvent,
    QImage,
    QKeySequence,
    QResizeEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from core.text import Text, say
from ui.charts.axes import Axis
from ui.theme import Colours, colours
from ui.widgets.text import as_markup, number

Series = Sequence[float] | np.ndarray | range
Names = Callable[[int], str]

# A picture has this many times the dots of a screen, which has 96 to the inch.
_SHARPNESS, _DOTS_PER_METRE = 4, 3780


class Chart(pg.PlotWidget):
    """Call `begin`, then add series. A colour is a theme colour, or a place among its series."""

    def __init__(self, name: Text, theme: Colours | None = None) -> None:
        """With a theme, it keeps that one whatever the window's is."""
        self._theme = theme
        self._x, self._y = Axis("bottom"), Axis("left")
        # From a point of the plot to a line for the tooltip, or to nothing.
        self._readers: list[Callable[[QPointF], str]] = []
        self._keys: list[str] = []
        super().__init__(axisItems={"bottom": self._x, "left": self._y}, enableMenu=False)
        self.setAccessibleName(str(name))
        self.setMinimumSize(220, 120)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.plotItem.setMouseEnabled(False, False)
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(8, 6, 16, 6)
        # The legend takes the title's row, so it never covers the data.
        self._legend = self.plotItem.titleLabel
        self.plotItem.layout.removeItem(self._legend)
        self.plotItem.layout.addItem(self._legend, 0, 0, 1, 2)
        copy = QAction(str(say("Copy as a picture")), self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self.copy_picture)
        self.addAction(copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.begin("", "")

    @property
    def theme(self) -> Colours:
        return self._theme or colours()

    def begin(
        self, x: Text, y: Text, x_names: Names | None = None, y_names: Names | None = None
    ) -> None:
        """Empty the chart. An axis with names, such as `calendar.label` or `str`, is whole."""
        theme = self.theme
        self.plotItem.clear()
        self._readers, self._keys = [], []
        self.plotItem.setTitle(None)
        self.setBackground(theme.surface)
        for axis, title, names in ((self._x, x, x_names), (self._y, y, y_names)):
            axis.names, axis.picture = names, None
            axis.setPen(theme.border)
            axis.setTextPen(theme.muted)
            axis.setLabel(as_markup(title) if title else "", color=theme.muted)
        self._y.setGrid(False if y_names else 110)
        self._y.setZValue(-1000)
        self.plotItem.invertY(y_names is not None)
        self.plotItem.enableAutoRange()

    def line(
        self,
        name: Text,
        x: Series,
        y: Series,
        colour: int | str = 0,
        dashed: bool = False,
        dots: bool = False,
        width: float = 2,
    ) -> None:
        """Draws a line. A series with no name stays out of the legend and the tooltip."""
        xs, ys, shade = np.asarray(x, dtype=float), np.asarray(y, dtype=float), self._colour(colour)
        if not np.isfinite(ys).any():
            return
        # Qt draws long, thick, smoothed lines very slowly.
        light = len(xs) <= 400
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        pen = pg.mkPen(shade, width=width if light else 1, style=style)
        marks = {
            "symbol": "o",
            "symbolSize": 6,
            "symbolBrush": shade,
            "symbolPen": None,
        }
        marks = marks if dots and len(xs) <= 80 else {}
        self.plotItem.plot(xs, ys, pen=pen, antialias=light, connect="finite", **marks)
        self._describe(name, shade, "╍" if dashed else "━", xs, lambda i: number(ys[i]))

    def points(self, x: Series, y: Series) -> None:
        shade = self._colour(0)
        shade.setAlpha(120)
        self.plotItem.addItem(pg.ScatterPlotItem(x, y, size=5, brush=shade, pen=None))

    def band(
        self,
        name: Text,
        x: Series,
        low: Series,
        high: Series,
        colour: int | str = 0,
        alpha: int = 60,
    ) -> None:
        xs, lows, highs = (np.asarray(values, dtype=float) for values in (x, low, high))
        shade = self._colour(colour)
        shade.setAlpha(alpha)
        edges = [pg.PlotCurveItem(xs, edge, pen=pg.mkPen(None)) for edge in (lows, highs)]
        for item in (*edges, pg.FillBetweenItem(*edges, brush=shade)):
            self.plotItem.addItem(item)
        self._describe(name, shade, "█", xs, lambda i: _from_to(lows[i], highs[i]))

    def bars(
        self,
        name: Text,
        at: Series,
        values: Series,
        colour: int | str = 0,
        width: float = 0.7,
        base: Series | float = 0.0,
    ) -> None:
        """Draws bars.

        They lie along the x axis when the y axis has names, and stand upright otherwise.
        """
        places, sizes = np.asarray(at, dtype=float), np.asarray(values, dtype=float)
        if not len(places):
            return
        drawn, lying, shade = np.nan_to_num(sizes), self._y.names is not None, self._colour(colour)
        shape = (
            {"y": places, "height": width, "x0": base, "width": drawn}
            if lying
            else {"x": places, "width": width, "y0": base, "height": drawn}
        )
        self.plotItem.addItem(pg.BarGraphItem(**shape, brush=shade, pen=pg.mkPen(None)))
        self._describe(name, shade, "█", places, lambda i: number(sizes[i]))

    def whiskers(self, name: Text, at: Series, low: Series, high: Series) -> None:
        places, lows, highs = (np.asarray(values, dtype=float) for values in (at, low, high))
        shade = QColor(self.theme.text)
        pen = pg.mkPen(shade, width=1.5)
        self.plotItem.addItem(
            pg.ErrorBarItem(x=places, y=lows, top=highs - lows, beam=0.1, pen=pen)
        )
        self._describe(name, shade, "┃", places, lambda i: _from_to(lows[i], highs[i]))

    def rule(self, at: float, upright: bool = False) -> None:
        """A dotted reference line."""
        pen = pg.mkPen(self.theme.muted, style=Qt.PenStyle.DotLine)
        self.plotItem.addItem(pg.InfiniteLine(at, angle=90 if upright else 0, pen=pen))

    def heat(self, name: Text, values: np.ndarray, top: float | None = None) -> None:
        """Rows by columns, from the surface colour at zero to the accent at `top`. NaN is blank."""
        theme = self.theme
        top = top or float(np.nanmax(values, initial=0)) or 1.0
        ends = np.array([QColor(c).getRgb() for c in (theme.window, theme.accent)], dtype=float)
        share = np.nan_to_num(values / top).clip(0, 1)[..., None]
        pixels = ends[0] + share * (ends[1] - ends[0])
        pixels[..., 3] *= np.isfinite(values)
        image = pg.ImageItem(pixels.astype(np.uint8), axisOrder="row-major", levels=(0, 255))
        image.setRect(QRectF(-0.5, -0.5, values.shape[1], values.shape[0]))
        self.plotItem.addItem(image)
        self._key(f"{name}: 0", QColor(theme.window), "█")
        self._key(number(top), QColor(theme.accent), "█")

        def read(point: QPointF) -> str:
            row, place = round(point.y()), round(point.x())
            if not (0 <= row < values.shape[0] and 0 <= place < values.shape[1]):
                return ""
            shown = number(values[row, place])
            return shown and f"{self._x.text(place)}\n{name}: {shown}"

        self._readers.append(read)

    def hover_text(self, point: QPointF) -> str:
        lines = [text for read in self._readers if (text := read(point))]
        axis, place = (self._y, point.y()) if self._y.names else (self._x, point.x())
        return "\n".join([axis.text(place), *lines]) if lines else ""

    def copy_picture(self) -> None:
        QGuiApplication.clipboard().setImage(self.picture())

    def picture(self) -> QImage:
        """At print resolution, and of its size on the screen when it is pasted."""
        image = QImage(self.size() * _SHARPNESS, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_SHARPNESS)
        image.fill(self.theme.surface)
        # A line's width is in the picture's own dots.
        pens = [
            item.opts["pen"] for item in self.scene().items() if isinstance(item, pg.PlotCurveItem)
        ]
        widths = {id(pen): (pen, pen.widthF()) for pen in pens if pen is not None}.values()
        for pen, width in widths:
            pen.setWidthF(width * _SHARPNESS)
        QWidget.render(self, image)
        for pen, width in widths:
            pen.setWidthF(width)
        image.setDotsPerMeterX(_DOTS_PER_METRE * _SHARPNESS)
        image.setDotsPerMeterY(_DOTS_PER_METRE * _SHARPNESS)
        return image

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._keys:
            self._wrap_legend()

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return bool(super().viewportEvent(event))
        text = self.hover_text(self.plotItem.vb.mapSceneToView(self.mapToScene(event.pos())))
        QToolTip.showText(event.globalPos(), text and as_markup(text), self)
        return True

    def _describe(
        self, name: Text, shade: QColor, glyph: str, places: np.ndarray, value: Callable[[int], str]
    ) -> None:
        if not name:
            return
        self._key(name, shade, glyph)

        def read(point: QPointF) -> str:
            distances = np.abs(places - (point.y() if self._y.names else point.x()))
            nearest = int(distances.argmin())
            shown = value(nearest) if distances[nearest] <= 0.5 else ""
            return shown and f"{name}: {shown}"

        self._readers.append(read)

    def _key(self, name: Text, shade: QColor, glyph: str) -> None:
        words = str(name)
        short = html.escape(words if len(words) <= 40 else f"{words[:39]}…")
        colour = shade.name(QColor.NameFormat.HexArgb)
        key = f'<nobr><span style="color:{colour}">{glyph}</span> {short}</nobr>'
        if key not in self._keys:
            self._keys.append(key)
        text = "&nbsp;&nbsp;&nbsp; ".join(self._keys)
        self.plotItem.setTitle(text, color=self.theme.muted, size="9pt", justify="left")
        self._wrap_legend()

    def _wrap_legend(self) -> None:
        """A long legend must not push the plot out of the widget."""
        legend, (left, _, right, _) = self._legend, self.plotItem.layout.getContentsMargins()
        legend.item.setTextWidth(self.viewport().width() - left - right)
        height = legend.item.boundingRect().height() + 6
        legend._sizeHint[Qt.SizeHint.MinimumSize] = (0, height)
        legend.setMinimumSize(0, height)
        legend.setMaximumHeight(height)
        self.plotItem.layout.setRowFixedHeight(0, height)
        self.plotItem.setGeometry(self.range)

    def _colour(self, colour: int | str) -> QColor:
        series = self.theme.series
        return QColor(series[colour % len(series)] if isinstance(colour, int) else colour)


def _from_to(low: float, high: float) -> str:
    return str(say("{low} to {high}", low=number(low), high=number(high)))
