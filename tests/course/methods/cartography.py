"""Ways to find the volunteer who mistakes one species for another."""

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_predict
from sklearn.neural_network import MLPClassifier

from dataprimer import cartography


def held_out(songs):
    X, y = songs.filter(like="sound").to_numpy(), songs["label"].to_numpy(str)
    chances = cross_val_predict(LinearDiscriminantAnalysis(), X, y, cv=3, method="predict_proba")
    return pd.DataFrame(chances, columns=np.unique(y))


def commonest_dispute(songs, guesses):
    disputed = songs.assign(guess=guesses).query("guess != label")
    found = disputed.value_counts(["volunteer", "label", "guess"]).idxmax()
    return dict(zip(["volunteer", "wrong_label", "real_species"], found, strict=True))


def margins_in_training(songs):
    X, y = songs.filter(like="sound").to_numpy(), songs["label"].to_numpy(str)
    network = MLPClassifier((16,), learning_rate_init=0.03, random_state=0)
    epochs = [network.partial_fit(X, y, classes=np.unique(y)).predict_proba(X) for _ in range(8)]
    aum = cartography.data_map_from_epochs(y, probabilities=np.array(epochs)).aum
    volunteer, label = songs.assign(aum=aum).groupby(["volunteer", "label"])["aum"].mean().idxmin()
    rows = (songs["volunteer"] == volunteer) & (songs["label"] == label)
    return commonest_dispute(songs[rows], network.predict(X[rows]))


def held_out_confusions_of_each_volunteer(songs):
    return commonest_dispute(songs, held_out(songs).idxmax(axis=1))


def least_confident_volunteer(songs):
    chances = held_out(songs)
    confidence = (chances * pd.get_dummies(songs["label"])).sum(axis=1)
    rows = songs["volunteer"] == confidence.groupby(songs["volunteer"]).mean().idxmin()
    return commonest_dispute(songs[rows], chances[rows].idxmax(axis=1))


def commonest_confusion_overall(songs):
    guesses = held_out(songs).idxmax(axis=1)
    pooled = commonest_dispute(songs.assign(volunteer="everybody"), guesses)
    rows = (songs["label"] == pooled["wrong_label"]) & (guesses == pooled["real_species"])
    return commonest_dispute(songs[rows], guesses[rows])


SOUND = [margins_in_training, held_out_confusions_of_each_volunteer]
NAIVE = [least_confident_volunteer, commonest_confusion_overall]
