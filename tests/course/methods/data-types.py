"""Ways to tell a cycle, a set of names and a marker from ordinary amounts."""

import numpy as np

LEVELS = np.arange(12)
COLUMNS = list("abcdefgh")
LINE = np.c_[np.ones(12), LEVELS]
WAVE = np.c_[np.ones(12), np.sin(LEVELS * np.pi / 6), np.cos(LEVELS * np.pi / 6)]


def level_means(deliveries):
    return {name: deliveries.groupby(name)["minutes"].mean().to_numpy() for name in COLUMNS}


def misfit(encoding, effects):
    return np.sum((effects - encoding @ np.linalg.lstsq(encoding, effects)[0]) ** 2)


def read_the_shapes(deliveries):
    """As one reads the plots: the zigzag, the wave, then the end that turns back."""
    means = level_means(deliveries)
    depot = max(means, key=lambda name: np.abs(np.diff(means[name])).sum())
    del means[depot]
    month = max(means, key=lambda name: np.std(means[name]) - misfit(WAVE, means[name]) ** 0.5 / 2)
    del means[month]

    def turning_back(name, end):
        inwards = means[name] if end == 0 else means[name][::-1]
        return (inwards[0] - inwards[1]) * np.sign(inwards[-2] - inwards[1])

    ends = [(name, end) for name in means for end in (0, 11)]
    rating, marker = max(ends, key=lambda pair: turning_back(*pair))
    return {"month": month, "depot": depot, "rating": rating, "marker": marker}


def compare_encodings(deliveries):
    """Fit all columns one-hot at once, then ask which cheaper encoding explains each."""
    one_hot = np.eye(12)[deliveries[COLUMNS].to_numpy()].reshape(-1, 96)
    weights = np.linalg.lstsq(one_hot, deliveries["minutes"], rcond=1e-8)[0]
    effects = dict(zip(COLUMNS, weights.reshape(8, 12), strict=True))
    curve = np.c_[LINE, LEVELS**2]
    depot = max(effects, key=lambda name: misfit(np.c_[curve, WAVE], effects[name]))
    del effects[depot]
    month = max(effects, key=lambda name: misfit(LINE, effects[name]) - misfit(WAVE, effects[name]))
    del effects[month]

    def indicator_gain(name, code):
        with_indicator = np.c_[LINE, np.eye(12)[code]]
        return misfit(curve, effects[name]) - misfit(with_indicator, effects[name])

    codes = [(name, code) for name in effects for code in LEVELS]
    rating, marker = max(codes, key=lambda pair: indicator_gain(*pair))
    return {"month": month, "depot": depot, "rating": rating, "marker": marker}


def weakest_correlations(deliveries):
    strength = deliveries[COLUMNS].corrwith(deliveries["minutes"]).abs()
    depot, month, rating = strength.nsmallest(3).index
    return {"month": month, "depot": depot, "rating": rating, "marker": 11}


def largest_gains_from_one_hot(deliveries):
    means = level_means(deliveries)
    depot, month, rating = sorted(means, key=lambda name: -misfit(LINE, means[name]))[:3]
    marker = deliveries[rating].mode()[0]
    return {"month": month, "depot": depot, "rating": rating, "marker": marker}


SOUND = [read_the_shapes, compare_encodings]
NAIVE = [weakest_correlations, largest_gains_from_one_hot]
