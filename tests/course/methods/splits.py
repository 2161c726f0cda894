"""Ways to find which code is the patient, and the accuracy on new patients."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier


def accuracy(coughs, **folds):
    sounds, labels = coughs.filter(like="sound").to_numpy(), coughs["complaint"].factorize()[0]
    model = KNeighborsClassifier(1, algorithm="brute")
    return cross_val_score(model, sounds, labels, **folds).mean()


def grouped_accuracy(coughs, code):
    return accuracy(coughs, groups=coughs[code], cv=GroupKFold(10))


def tightest_code(coughs):
    sounds = coughs.filter(like="sound")
    return min(
        coughs.filter(like="code"), key=lambda code: sounds.groupby(coughs[code]).var().sum().sum()
    )


def lowest_score_leaving_one_group_out(coughs):
    sounds, labels = coughs.filter(like="sound"), coughs["complaint"].to_numpy()
    distances = cdist(sounds, sounds)
    scores = {}
    for code in coughs.filter(like="code"):
        groups = coughs[code].to_numpy()
        nearest = np.where(groups[:, None] == groups, np.inf, distances).argmin(axis=1)
        scores[code] = np.mean(labels[nearest] == labels)
    return {"patient_column": min(scores, key=scores.get), "honest_accuracy": min(scores.values())}


def tightest_groups_then_ten_folds(coughs):
    code = tightest_code(coughs)
    return {"patient_column": code, "honest_accuracy": grouped_accuracy(coughs, code)}


def right_column_but_ordinary_folds(coughs):
    return {"patient_column": tightest_code(coughs), "honest_accuracy": accuracy(coughs, cv=5)}


def first_code_that_fixes_the_label(coughs):
    code = min(
        coughs.filter(like="code"),
        key=lambda code: coughs.groupby(code)["complaint"].nunique().mean(),
    )
    return {"patient_column": code, "honest_accuracy": grouped_accuracy(coughs, code)}


SOUND = [lowest_score_leaving_one_group_out, tightest_groups_then_ten_folds]
NAIVE = [right_column_but_ordinary_folds, first_code_that_fixes_the_label]
