"""How each factor's steps line up with the target's, at every lag."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn.functional import pad

from core.models.pretrained.tables import LAGS, MOST_STREAMS, weighted_mean

# Four views each of what streams share and of how they differ, with five statistics of each view.
VIEWS = 8
STATISTICS = 5 * VIEWS + 4
_TINY = 1e-9


def alignment(
    steps: Tensor, trust: Tensor, target: Tensor, weights: Tensor
) -> tuple[Tensor, Tensor]:
    """The statistics (B, F, L, STATISTICS) and each view's slope (B, F, L, VIEWS).

    `steps` and their weights `trust` run to the origin. `target` (B, F or 1, U, P) and its
    `weights` are in the same terms, so that a slope of 1 means "in proportion".
    """
    streams, past = target.shape[2:]
    standing = trust * weights.mean(3, keepdim=True)
    common_steps, common = weighted_mean(steps, standing, 2), weighted_mean(target, weights, 2)

    x, x_weights = _views(common_steps[:, :, 0], (standing.sum(2) > 0).float())
    y, y_weights = _views(common, weights.mean(2, keepdim=True).sqrt())
    x, both = x.unfold(-1, past, 1), x_weights.unfold(-1, past, 1) * y_weights
    # The first view keeps its mean, so that a shared drift counts there and nowhere else.
    centred = torch.tensor([0.0, 1, 1, 1]).view(4, 1, 1, 1, 1)
    x, y = (v - centred * weighted_mean(v, both, -1) for v in (x, y))
    years = (both[0] > 0).sum(-1).float()
    weighted = both * x
    shared, shared_slopes, shared_scale = _summary(
        weighted * y, weighted * x, (both * y * y).sum(-1), years
    )

    if streams == 1:
        own, own_slopes = torch.zeros_like(shared), torch.zeros_like(shared_slopes)
        rows = own_scale = torch.zeros_like(years)
    else:
        x, x_weights = _own_views(steps - common_steps, trust)
        y, y_weights = _own_views(target - common, weights)
        rows = _lagged((trust > 0).float(), (weights > 0).float()).sum(-1) - years
        rows = rows.clamp(min=0) * min(MOST_STREAMS / streams, 1)
        weighted, answered = x_weights * x, y_weights * y
        own, own_slopes, own_scale = _summary(
            _lagged(weighted, answered),
            _lagged(weighted * x, y_weights),
            _lagged(x_weights, answered * y).sum(-1),
            rows,
        )
    extent = torch.stack([years.log1p() - 2, rows.log1p() / 3, shared_scale, own_scale])
    statistics, slopes = torch.cat([shared, own, extent]), torch.cat([shared_slopes, own_slopes])
    # Windows were cut from the longest lag to the shortest.
    return statistics.flip(-1).movedim(0, -1), slopes.flip(-1).movedim(0, -1)


def _views(steps: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
    """Steps twice; their differences, which see through a trend; sums of three, through noise."""
    before, weights_before = pad(steps, (2, 0)), pad(weights, (2, 0))
    pairs = torch.minimum(weights, weights_before[..., 1:-1])
    return (
        torch.stack(
            [steps, steps, steps - before[..., 1:-1], steps + before[..., 1:-1] + before[..., :-2]]
        ),
        torch.stack([weights, weights, pairs, torch.minimum(pairs, weights_before[..., :-2])]),
    )


def _own_views(steps: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
    mean = weighted_mean(steps, weights, -1)
    views, view_weights = _views(steps - mean, weights)
    views[0] = steps
    return views, view_weights


def _lagged(factor: Tensor, target: Tensor) -> Tensor:
    """Products summed over the streams, by lag and by year."""
    products = factor.mT @ target
    return products.unfold(-2, products.shape[-2] - LAGS + 1, 1).diagonal(dim1=-2, dim2=-1)


def _summary(xy: Tensor, xx: Tensor, yy: Tensor, count: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """From sums by year: the statistics, the slopes, and the factor's size beside the target's."""
    products, squares = xy.sum(-1), xx.sum(-1)
    # Rounding alone must not look like a perfect fit.
    varies = squares > 1e3 * _TINY
    slope = varies * products / (squares + _TINY)
    fit = (varies * products / (squares * yy + _TINY**2).sqrt()).clamp(-1, 1)
    # The error is clustered by year, since streams share their shocks.
    scatter = (xy - slope[..., None] * xx).square().sum(-1) + 1e-3 * products**2
    t = varies * products / (scatter + _TINY**2).sqrt()
    likelihood = -(1.001 - fit**2).log() * count * fit.sign()
    in_proportion = ((yy - 2 * products + squares).clamp(min=0) + 1e-6) / (yy + 1e-6)
    statistics = [
        2 * fit,
        squashed(slope),
        squashed(t),
        squashed(likelihood / 4),
        in_proportion.log().clamp(-4, 3) / 1.5,
    ]
    scale = ((squares[1] + 1e-6) / (yy[1] + 1e-6)).log().clamp(-8, 8) / 4
    return torch.cat(statistics), slope, scale


def squashed(values: Tensor) -> Tensor:
    """Straight near zero and a square root far from it, so that no outlier swamps a layer."""
    return values * (1 + values.abs()).rsqrt()
