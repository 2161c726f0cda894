"""Ways to find the clinic that misses ill people, when clinics differ in age and size."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from dataprimer import bias


def ill_rows(patients):
    return patients[patients["ill"] == 1]


def post_stratified(ill, clinic):
    own = ill[ill["clinic"] == clinic]
    recall = bias.post_stratify(own["age"], ill["age"].value_counts()).mean(own["flagged"])
    return {"faulty": clinic, "fair_recall": recall}


def standardise_the_large_clinics(patients):
    ill = ill_rows(patients)
    large = ill[ill.groupby("clinic")["ill"].transform("size") >= 30]
    recall = large.pivot_table("flagged", "clinic", "age") @ ill["age"].value_counts(normalize=True)
    return {"faulty": recall.idxmin(), "fair_recall": round(recall.min(), 2)}


def observed_against_expected(patients):
    ill = ill_rows(patients)
    expected = ill.groupby("age")["flagged"].transform("mean")
    excess = (ill["flagged"] - expected).groupby(ill["clinic"]).sum()
    variance = (expected * (1 - expected)).groupby(ill["clinic"]).sum()
    return post_stratified(ill, (excess / np.sqrt(variance)).idxmin())


def intervals_in_the_oldest_band(patients):
    ill = ill_rows(patients)
    old = ill[ill["age"] == "70+"]
    table = bias.subgroup_report(old["ill"], old["flagged"], old["clinic"], metric="recall")
    return post_stratified(ill, table.to_frame().query("n >= 30")["high"].idxmin())


def regress_on_clinic_and_age(patients):
    ill = ill_rows(patients)
    features = pd.get_dummies(ill[["clinic", "age"]], prefix="", prefix_sep="")
    model = LogisticRegression().fit(features, ill["flagged"])
    sizes = ill["clinic"].value_counts()
    effects = pd.Series(model.coef_[0], features.columns)
    return post_stratified(ill, effects[sizes.index[sizes >= 30]].idxmin())


def lowest_recall(patients):
    ill = ill_rows(patients)
    table = bias.subgroup_report(ill["ill"], ill["flagged"], ill["clinic"], metric="recall")
    return post_stratified(ill, table.to_frame().query("n >= 30")["high"].idxmin())


def lowest_accuracy(patients):
    accuracy = (patients["ill"] == patients["flagged"]).groupby(patients["clinic"]).mean()
    recall = ill_rows(patients).groupby("clinic")["flagged"].mean()
    return {"faulty": accuracy.idxmin(), "fair_recall": recall[accuracy.idxmin()]}


def right_clinic_at_its_own_mix(patients):
    clinic = observed_against_expected(patients)["faulty"]
    recall = ill_rows(patients).groupby("clinic")["flagged"].mean()
    return {"faulty": clinic, "fair_recall": recall[clinic]}


def recall_by_age(patients):
    return ill_rows(patients).pivot_table("flagged", "clinic", "age")


def lowest_however_small(patients):
    mix = ill_rows(patients)["age"].value_counts(normalize=True)
    recall = recall_by_age(patients) @ mix
    return {"faulty": recall.idxmin(), "fair_recall": recall.min()}


def right_clinic_with_equal_bands(patients):
    clinic = observed_against_expected(patients)["faulty"]
    return {"faulty": clinic, "fair_recall": recall_by_age(patients).loc[clinic].mean()}


def right_clinic_at_the_mix_of_all_patients(patients):
    clinic = observed_against_expected(patients)["faulty"]
    mix = patients["age"].value_counts(normalize=True)
    return {"faulty": clinic, "fair_recall": recall_by_age(patients).loc[clinic] @ mix}


SOUND = [
    standardise_the_large_clinics,
    observed_against_expected,
    intervals_in_the_oldest_band,
    regress_on_clinic_and_age,
]
NAIVE = [
    lowest_recall,
    lowest_accuracy,
    lowest_however_small,
    right_clinic_at_its_own_mix,
    right_clinic_with_equal_bands,
    right_clinic_at_the_mix_of_all_patients,
]
