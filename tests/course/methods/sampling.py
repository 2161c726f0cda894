"""Ways to estimate a mean over residents from a two-stage survey with volunteers mixed in."""

import numpy as np
import pandas as pd


def visits(survey):
    return survey[survey["source"] == "visit"]


def households_per_row(rows, districts):
    households = districts.set_index("district")["households"]
    return rows["district"].map(households / rows["district"].value_counts())


def weighted_mean(rows, districts):
    weights = households_per_row(rows, districts) * rows["residents"]
    return {"mean_km": np.average(rows["km"], weights=weights)}


def design_weights(survey, districts):
    return weighted_mean(visits(survey), districts)


def model_the_county(survey, districts):
    """Predict distance from district and household size, for everyone that the visits imply."""
    rows = visits(survey)
    features = np.c_[pd.get_dummies(rows["district"]), np.log(rows["residents"])].astype(float)
    predicted = np.exp(features @ np.linalg.lstsq(features, np.log(rows["km"]))[0])
    predicted *= np.mean(rows["km"] / predicted)
    return weighted_mean(rows.assign(km=predicted), districts)


def resample_households(survey, districts):
    """Rebuild each district from its visited households, then count kilometres and people."""
    by_district = visits(survey).groupby("district")
    county = pd.concat(
        by_district.get_group(name).sample(count, replace=True, random_state=0)
        for name, count in districts.to_numpy()
    )
    return {"mean_km": round(county["km"] @ county["residents"] / county["residents"].sum(), 1)}


def plain_mean(survey, districts):
    return {"mean_km": survey["km"].mean()}


def district_weights_only(survey, districts):
    return weighted_mean(visits(survey).assign(residents=1), districts)


def household_weights_only(survey, districts):
    rows = visits(survey)
    return {"mean_km": np.average(rows["km"], weights=rows["residents"])}


def districts_count_by_households(survey, districts):
    rows = visits(survey)
    people = rows.groupby("district")["residents"].sum()
    means = (rows["km"] * rows["residents"]).groupby(rows["district"]).sum() / people
    return {"mean_km": np.average(means[districts["district"]], weights=districts["households"])}


def volunteers_in_the_counts(survey, districts):
    weights = households_per_row(survey, districts) * survey["residents"]
    rows = visits(survey)
    return {"mean_km": np.average(rows["km"], weights=weights[rows.index])}


def keep_the_volunteers(survey, districts):
    return weighted_mean(survey, districts)


SOUND = [design_weights, model_the_county, resample_households]
NAIVE = [
    plain_mean,
    district_weights_only,
    household_weights_only,
    districts_count_by_households,
    volunteers_in_the_counts,
    keep_the_volunteers,
]
