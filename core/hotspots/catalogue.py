"""The forecasters of maps, by name. Importing this does not load torch."""

from __future__ import annotations

from core.models.catalogue import Model, model_named
from core.models.options import Option, network_options
from core.text import say

HOTSPOT = "hotspot"
BASELINES = ("last-season", "historical-average")

NETWORK = Model(
    HOTSPOT,
    say("Hotspot network"),
    say("Convolutions read each day's map, and an attention LSTM writes next week's."),
    "hotspots.training:forecast",
    slow=True,
    options=(
        *network_options(
            window=(14, 14), cells=(16, 250), batch=32, epochs=(25, 100), rate=0.001, members=2
        ),
        Option("filters", say("Filters"), 8, 1, 64, published=32),
        Option("convolutions", say("Convolutions"), True),
        Option("layers", say("Layers of convolution"), 2, 1, 4),
        Option("attention", say("Attend to past days"), True),
    ),
)
MAP_MODELS = {
    model.name: model
    for model in (NETWORK, *map(model_named, (*BASELINES, "last-value", "arima", "lstm")))
}
