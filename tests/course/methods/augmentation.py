"""Ways to find the transforms that change a label, and those worth training with."""

import numpy as np
from sklearn.neighbors import KNeighborsClassifier


def pixels(bits):
    return np.unpackbits(bits, axis=1).astype(float)


def answer(damage, gain):
    unsafe = sorted(damage, key=damage.get)[-2:]
    useful = sorted(gain.keys() - set(unsafe), key=lambda name: (gain[name], name))[-2:]
    return {"unsafe": unsafe, "useful": useful}


def scores_with_copies(transforms, X, y, X_test, y_test):
    return {
        name: KNeighborsClassifier(1)
        .fit(np.vstack([X, X[:, order]]), np.tile(y, 2))
        .score(X_test, y_test)
        for name, order in transforms.items()
    }


def train_with_each(bits, y, floor_bits, floor_y, transforms):
    X, floor_X = pixels(bits), pixels(floor_bits)
    upright = scores_with_copies(transforms, X[:400], y[:400], X[400:], y[400:])
    floor = scores_with_copies(transforms, X, y, floor_X, floor_y)
    return answer({name: -score for name, score in upright.items()}, floor)


def compare_average_pictures(bits, y, floor_bits, floor_y, transforms):
    X, floor_X = pixels(bits), pixels(floor_bits)
    tags = np.array([X[y == tag].mean(axis=0) for tag in range(20)])
    damage, gain = {}, {}
    for name, order in transforms.items():
        distances = np.abs(tags[:, None, order] - tags).sum(axis=2)
        damage[name] = -distances[~np.eye(20, dtype=bool)].min()
        gain[name] = np.mean(np.abs(floor_X - tags[floor_y][:, order]).mean(axis=1) < 0.25)
    return answer(damage, gain)


def floor_score_alone(bits, y, floor_bits, floor_y, transforms):
    X, floor_X = pixels(bits), pixels(floor_bits)
    floor = scores_with_copies(transforms, X, y, floor_X, floor_y)
    return answer({name: -score for name, score in floor.items()}, floor)


def whatever_puzzles_a_plain_model(bits, y, floor_bits, floor_y, transforms):
    X, floor_X = pixels(bits), pixels(floor_bits)
    plain = KNeighborsClassifier(1).fit(X, y)
    damage = {name: -plain.score(X[:, order], y) for name, order in transforms.items()}
    return answer(damage, scores_with_copies(transforms, X, y, floor_X, floor_y))


SOUND = [train_with_each, compare_average_pictures]
NAIVE = [floor_score_alone, whatever_puzzles_a_plain_model]
