"""Ways to find the pretrained models that beat training from scratch."""

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score

from dataprimer import transfer


def accuracy(features, y):
    return cross_val_score(LinearDiscriminantAnalysis(), features, y, cv=3).mean()


def evidence(features, y):
    return transfer.logme(features, y, intercept=True)


def better_than_raw(score, rows, y, raw, catalogue, outputs):
    scores = np.array([score(features[rows], y[rows]) for features in outputs])
    return {"helpful": catalogue["model"][scores > score(raw[rows], y[rows])]}


def cross_validate_on_new_photos(y, raw, public, catalogue, outputs):
    return better_than_raw(accuracy, ~public, y, raw, catalogue, outputs)


def logme_on_new_photos(y, raw, public, catalogue, outputs):
    return better_than_raw(evidence, ~public, y, raw, catalogue, outputs)


def h_score_on_new_photos(y, raw, public, catalogue, outputs):
    return better_than_raw(transfer.h_score, ~public, y, raw, catalogue, outputs)


def logme_without_intercept_on_new_photos(y, raw, public, catalogue, outputs):
    return better_than_raw(transfer.logme, ~public, y, raw, catalogue, outputs)


def cross_validate_on_all_photos(y, raw, public, catalogue, outputs):
    return better_than_raw(accuracy, slice(None), y, raw, catalogue, outputs)


def logme_on_all_photos(y, raw, public, catalogue, outputs):
    return better_than_raw(evidence, slice(None), y, raw, catalogue, outputs)


def clear_winners_on_all_photos(y, raw, public, catalogue, outputs):
    scores = np.array([accuracy(features, y) for features in outputs])
    ladder = np.sort([accuracy(raw, y), *scores[scores > accuracy(raw, y)]])
    return {"helpful": catalogue["model"][scores > ladder[np.diff(ladder).argmax()]]}


def most_similar(y, raw, public, catalogue, outputs):
    return {"helpful": catalogue.nlargest(2, "similarity")["model"]}


SOUND = [
    cross_validate_on_new_photos,
    logme_on_new_photos,
    h_score_on_new_photos,
    logme_without_intercept_on_new_photos,
]
NAIVE = [
    cross_validate_on_all_photos,
    logme_on_all_photos,
    clear_winners_on_all_photos,
    most_similar,
]
