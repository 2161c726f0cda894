"""Ways to find who guesses, who reverses the codes and who copies a tool."""

import numpy as np
import pandas as pd

from dataprimer import labeling


def agreement(votes, labels):
    labels = pd.Series(labels)
    both = votes.notna().mul(labels.notna(), axis=0)
    return votes.eq(labels, axis=0).sum() / both.sum()


def two_worst(accuracy):
    reverser, guesser = accuracy.nsmallest(2).index
    return {"guesser": guesser, "reverser": reverser}


def groups_then_gold(votes, gold):
    """Find the groups that agree closely, and let the gold rows say which is right."""
    correlation = votes.corr()
    groups = {tuple(correlation.index[correlation[name] > 0.7]) for name in votes}
    on_gold = agreement(votes, gold)
    copiers, experts = sorted(
        (list(group) for group in groups if len(group) > 1), key=lambda group: on_gold[group].mean()
    )
    return two_worst(correlation[experts].mean(axis=1).drop(copiers)) | {"copiers": copiers}


def shared_errors(votes, gold):
    """Trust the best on the gold rows, and look for others who are wrong together."""
    labels = votes[agreement(votes, gold).idxmax()]
    accuracy = agreement(votes, labels)
    errors = votes.sub(labels, axis=0).abs().loc[:, accuracy < 0.85]
    copiers = errors.columns[(errors.corr() > 0.6).sum() >= 3]
    return two_worst(accuracy.drop(copiers)) | {"copiers": copiers}


def dawid_skene_without_the_copiers(votes, gold):
    copiers = groups_then_gold(votes, gold)["copiers"]
    accuracy = labeling.dawid_skene(votes.drop(columns=copiers)).sources["accuracy"]
    return two_worst(accuracy) | {"copiers": set(copiers)}


def next_worst_are_copiers(accuracy):
    rest = accuracy.sort_values()[2:]
    n_copiers = 3 + np.argmax(np.diff(rest)[2:5])
    return two_worst(accuracy) | {"copiers": rest.index[:n_copiers]}


def trust_the_majority(votes, gold):
    return next_worst_are_copiers(agreement(votes, votes.mean(axis=1).round()))


def trust_dawid_skene(votes, gold):
    return next_worst_are_copiers(labeling.dawid_skene(votes).sources["accuracy"])


def gold_rows_alone(votes, gold):
    return next_worst_are_copiers(agreement(votes, gold))


SOUND = [groups_then_gold, shared_errors, dawid_skene_without_the_copiers]
NAIVE = [trust_the_majority, trust_dawid_skene, gold_rows_alone]
