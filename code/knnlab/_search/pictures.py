"""Skip the search wherever a picture's vote is a foregone conclusion.

Within r of a tile's center, each distance differs from the center's by at most r. So a row
that is nearer than the kth by 2r votes in the whole tile, and one that is farther than
the kth by 2r votes nowhere. If the rows between cannot change the winner, the tile is done.
If they can, it is cut into smaller tiles, which look only at those rows, down to single pixels.
"""

import math
from collections.abc import Callable, Sized
from typing import Any

import numpy as np

from knnlab import checks

CUTS, MOST_FIRST_CUTS = 3, 24  # Along each side of a tile, and of the picture.
HIGHEST_RANK_BY_MINIMUM = 6  # Beyond this, a sort is quicker.
FEWEST_PIXELS, MOST_CLASSES = 2000, 15  # A set of classes is kept as the bits of an int16.
MOST_PAIRS_PER_PIXEL = 30  # In one round, besides k. With more, a search is quicker.
# Places are in float32, with the picture's size as the unit. These cover its rounding and range.
ROUNDING, FAR = 2e-6, 1e15


def skip_foregone_votes(model: Any, X: Any, elect: Callable[[Any], np.ndarray]) -> np.ndarray:
    """Return `elect(X)`. If X is a picture's grid, call it only on the pixels in doubt."""
    is_large = isinstance(X, Sized) and len(X) >= FEWEST_PIXELS
    if not (is_large and hasattr(model, "codes_") and _has_plain_vote_in_the_plane(model)):
        return elect(X)
    queries, rows = checks.query_rows(model, X), model.index_.X
    checks.check_k(model.n_neighbors, len(rows))
    for flip in (1, -1):  # Either feature may be the one that changes first.
        if axes := _axes(*queries.T[::flip]):
            winners = _sure_winners(model, axes, rows[:, ::flip])
            if len(unsure := np.flatnonzero(winners < 0)):
                winners[unsure] = elect(checks.take_rows(X, unsure))
            return winners
    return elect(X)


def _has_plain_vote_in_the_plane(model: Any) -> bool:
    is_plane = model.n_features_in_ == 2 and model.index_.metric.name == "euclidean"
    return is_plane and model.weights == "uniform" and len(model.classes_) <= MOST_CLASSES


def _axes(fast: np.ndarray, slow: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    width = int((slow != slow[0]).argmax())
    if width < CUTS or len(slow) % width:
        return None
    across, up = fast[:width], slow[::width]
    is_grid = (fast.reshape(-1, width) == across) & (slow.reshape(-1, width) == up[:, None])
    # In a tinier picture, the definition's own squares would underflow.
    return (across, up) if is_grid.all() and np.ptp(up) > 1e-100 else None


def _sure_winners(model: Any, axes: tuple[np.ndarray, np.ndarray], X: np.ndarray) -> np.ndarray:
    """Each pixel's winner, or −1 where it takes a search to tell."""
    unit = max(map(np.ptp, axes))
    across, up, x, y = (
        ((values - axis[0]) / unit).clip(-FAR, FAR).astype(np.float32)
        for values, axis in zip([*axes, *X.T], axes * 2)
    )
    if max(np.abs(x).max(), np.abs(y).max()) > FAR / 2:
        return np.full(len(across) * len(up), -1)
    leaders = _sure_leaders(across, up, x, y, model.codes_, int(model.n_neighbors))
    if model.ties == "nearest" and (is_tied := leaders & (leaders - 1) > 0).any():
        nearest = _sure_leaders(across, up, x, y, model.codes_, 1)
        leaders = np.where(is_tied, leaders & nearest, leaders)
    sets = np.arange(2 ** len(model.classes_))
    return (np.frexp(sets & -sets)[1] - 1).take(leaders)  # The lowest bit's class.


def _offsets(
    axis: np.ndarray, side: int, tiles: np.ndarray, places: np.ndarray
) -> tuple[np.ndarray, float]:
    """Along one axis: squares from tiles' centers to `places`, and how far a tile reaches."""
    pixels = axis.take(np.arange((tiles.max() + 1) * side).reshape(-1, side), mode="clip")
    centers = pixels[:, side // 2]
    return (centers[tiles][:, None] - places) ** 2, np.abs(pixels - centers[:, None]).max()


def _sure_leaders(
    across: np.ndarray, up: np.ndarray, x: np.ndarray, y: np.ndarray, codes: np.ndarray, k: int
) -> np.ndarray:
    """Each pixel's set of classes with the most votes, which is empty where that is in doubt."""
    side = CUTS
    while max(len(across), len(up)) * CUTS > MOST_FIRST_CUTS * side:
        side *= CUTS
    wide, high = (-(-len(axis) * CUTS // side) for axis in (across, up))
    # One more row, farther than all and of no class, pads each tile's list of rows.
    x, y = np.append(x, np.float32(FAR)), np.append(y, np.float32(FAR))
    ballots = np.append(codes, -1) == np.arange(codes.max() + 1)[:, None]
    leaders = np.zeros((1, 1), np.int16)
    # The last axis of each array runs over the open tiles, which NumPy does fastest.
    column, line = np.zeros((2, 1), int)
    rows, votes = np.arange(len(x))[:, None], np.zeros((len(ballots), 1), np.int32)
    most_pairs = (MOST_PAIRS_PER_PIXEL + k) * len(across) * len(up)
    while side > 1 and 0 < rows.size * wide * high <= most_pairs:
        side, leaders = side // CUTS, leaders.repeat(wide, axis=1).repeat(high, axis=0)
        columns = column * wide + np.arange(wide)[:, None]
        lines = line * high + np.arange(high)[:, None]
        squares_x, reach_x = _offsets(across, side, columns, x[rows])
        squares_y, reach_y = _offsets(up, side, lines, y[rows])
        squared = (squares_y[:, None] + squares_x).reshape(-1, *rows.shape)
        is_sure, is_in_reach = _voters(squared, k - votes.sum(axis=0), math.hypot(reach_x, reach_y))
        own = ballots.take(rows, axis=1)
        fewest, most = _with_votes(votes, own, is_sure), _with_votes(votes, own, is_in_reach)
        places = (lines[:, None] * leaders.shape[1] + columns).ravel()
        leaders.ravel()[places] = found = _settled(fewest, most, k)
        if side > 1:
            still_open = np.flatnonzero(found == 0)
            line, column = np.divmod(places[still_open], leaders.shape[1])
            part, tile = np.divmod(still_open, rows.shape[1])
            rows = _packed((is_in_reach & ~is_sure)[part, :, tile], rows, tile, padding=len(codes))
            votes, wide, high = fewest[:, still_open], CUTS, CUTS
    pixels = leaders.repeat(side, axis=1).repeat(side, axis=0) if side > 1 else leaders
    return pixels[: len(up), : len(across)].ravel()


def _with_votes(votes: np.ndarray, ballots: np.ndarray, voters: np.ndarray) -> np.ndarray:
    """Each class's votes in each new tile: its parent's, and those that the `voters` add."""
    cast = (ballots[:, None] & voters).view(np.uint8)
    added = cast.sum(axis=2, dtype=np.min_scalar_type(cast.shape[2]))
    return (votes[:, None] + added).reshape(len(votes), -1)


def _packed(
    in_doubt: np.ndarray, rows: np.ndarray, parents: np.ndarray, padding: int
) -> np.ndarray:
    """For each new tile, a column of its parent's rows that are still in doubt."""
    tile, place = np.divmod(np.flatnonzero(in_doubt), len(rows))
    counts = np.bincount(tile, minlength=len(parents))
    packed = np.full((counts.max(initial=0), len(parents)), padding)
    depth = np.arange(len(tile)) - (counts.cumsum() - counts)[tile]
    packed[depth, tile] = rows[place, parents[tile]]
    return packed


def _voters(squared: np.ndarray, seats: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
    """Which rows take one of the `seats` all over a tile, and which may take one somewhere."""
    last = np.sqrt(_ranked(squared, seats - 1))
    error = ROUNDING + squared.shape[1] * 2.0**-22  # The second part covers the marks.
    margin = 2 * (reach + ROUNDING) * (1 + error) + last * error
    return squared < (last - margin).clip(0) ** 2, squared <= (last + margin) ** 2


def _ranked(squared: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """Each tile's square of that rank, counted from 0. The squares' last bits may be marked."""
    if ranks.max() > HIGHEST_RANK_BY_MINIMUM:
        return np.sort(squared, axis=1)[:, ranks, np.arange(len(ranks))][:, None]
    keys = squared.view(np.uint32)  # Floats keep their order as integers.
    if ranks.any():  # Mark each with its place, so that no two are equal.
        keys &= ~np.uint32(2 ** keys.shape[1].bit_length() - 1)
        keys |= np.arange(keys.shape[1], dtype=np.uint32)[:, None]
    found = keys.min(axis=1, keepdims=True)
    for rank in range(ranks.max()):  # Those already found wrap around, and become the largest.
        found += ((keys - (found + 1)).min(axis=1, keepdims=True) + 1) * (rank < ranks)
    return found.view(np.float32)


def _settled(fewest: np.ndarray, most: np.ndarray, k: int) -> np.ndarray:
    """A class also gets the seats that the others cannot fill, and no more than they leave."""
    floor = np.maximum(fewest, k - most.sum(0, np.int32) + most)
    ceiling = np.minimum(most, k - fewest.sum(0, np.int32) + fewest)
    can_lead = ceiling >= floor.max(axis=0)
    is_settled = (can_lead.sum(0, np.int8) == 1) | (floor == ceiling).all(axis=0)
    return (can_lead << np.arange(len(most), dtype=np.int16)[:, None]).sum(0, np.int16) * is_settled
