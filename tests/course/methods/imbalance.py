"""Ways to get real precision and the cheapest threshold from an undersampled archive."""

import numpy as np
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, roc_curve

from dataprimer.imbalance import correct_prior


def weights(archive, keep_one_in):
    return np.where(archive["fraud"], 1, keep_one_in)


def with_precision(archive, keep_one_in, threshold):
    flagged = archive["score"] >= 0.5
    real = precision_score(archive["fraud"], flagged, sample_weight=weights(archive, keep_one_in))
    return {"real_precision": real, "cheapest_threshold": threshold}


def search_every_threshold(archive, keep_one_in, fraud_cost):
    false_rate, recall, cuts = roc_curve(archive["fraud"], archive["score"])
    honest, frauds = np.bincount(archive["fraud"]) * [keep_one_in, 1]
    costs = honest * false_rate + fraud_cost * frauds * (1 - recall)
    return with_precision(archive, keep_one_in, cuts[costs.argmin()])


def search_a_coarse_grid(archive, keep_one_in, fraud_cost):
    cuts = np.linspace(0, 1, 21)
    wrong = (archive["score"].to_numpy() >= cuts[:, None]) != archive["fraud"].to_numpy()
    costs = wrong @ np.where(archive["fraud"], fraud_cost, keep_one_in)
    return with_precision(archive, keep_one_in, cuts[costs.argmin()])


def calibrate_then_correct_the_prior(archive, keep_one_in, fraud_cost):
    log_odds = logit(archive[["score"]].to_numpy().clip(0.001, 0.999))
    p = LogisticRegression().fit(log_odds, archive["fraud"]).predict_proba(log_odds)[:, 1]
    prevalence = np.average(archive["fraud"], weights=weights(archive, keep_one_in))
    p = correct_prior(p, trained=archive["fraud"].mean(), target=prevalence)
    return {
        "real_precision": np.average(
            p, weights=weights(archive, keep_one_in) * (archive["score"] >= 0.5)
        ),
        "cheapest_threshold": expit(log_odds[p >= 1 / (1 + fraud_cost)].min()),
    }


def calibrate_on_weighted_rows(archive, keep_one_in, fraud_cost):
    p = IsotonicRegression().fit_transform(
        archive["score"], archive["fraud"], sample_weight=weights(archive, keep_one_in)
    )
    return with_precision(archive, keep_one_in, archive["score"][p >= 1 / (1 + fraud_cost)].min())


def ignore_the_thinning(archive, keep_one_in, fraud_cost):
    threshold = search_every_threshold(archive, 1, fraud_cost)["cheapest_threshold"]
    return with_precision(archive, keep_one_in, threshold)


def take_scores_for_probabilities(archive, keep_one_in, fraud_cost):
    return with_precision(archive, keep_one_in, 1 / (1 + fraud_cost))


def correct_the_prior_of_raw_scores(archive, keep_one_in, fraud_cost):
    return with_precision(archive, keep_one_in, keep_one_in / (keep_one_in + fraud_cost))


def keep_one_half(archive, keep_one_in, fraud_cost):
    return with_precision(archive, keep_one_in, 0.5)


SOUND = [
    search_every_threshold,
    search_a_coarse_grid,
    calibrate_then_correct_the_prior,
    calibrate_on_weighted_rows,
]
NAIVE = [
    ignore_the_thinning,
    take_scores_for_probabilities,
    correct_the_prior_of_raw_scores,
    keep_one_half,
]
