"""Ways to find the rows that each project needs."""

import numpy as np

from dataprimer import curves


def each_project(pilots, targets, rows_for, column="new_speakers", above=0.15):
    rising = pilots[pilots[column] > above]
    return {
        "rows_needed": {
            name: rows_for(pilot["rows"].to_numpy(), pilot[column].to_numpy(), targets[name])
            for name, pilot in rising.groupby("project")
        }
    }


def by_law(rows, scores, target):
    return curves.fit_power_law(rows, scores).rows_needed(target)


def by_forecast(rows, scores, target):
    return curves.forecast(rows, scores).rows_needed(target)


def power_law_on_the_rising_part(pilots, targets):
    return each_project(pilots, targets, by_law)


def forecast_from_the_rising_part(pilots, targets):
    return each_project(pilots, targets, by_forecast)


def forecast_from_every_size(pilots, targets):
    return each_project(pilots, targets, by_forecast, above=0)


def gains_shrink_by_a_fixed_factor(pilots, targets):
    def rows_for(rows, scores, target):
        gains = np.diff(scores)
        factor = gains[1:].sum() / gains[:-1].sum()
        left = gains[-1] * factor / (1 - factor)
        spare = scores[-1] + left - target
        return rows[-1] * 2 ** (np.log(spare / left) / np.log(factor)) if spare > 0 else np.inf

    return each_project(pilots, targets, rows_for)


def scored_on_the_same_speakers(pilots, targets):
    return each_project(pilots, targets, by_law, column="same_speakers")


def power_law_through_the_guessing(pilots, targets):
    return each_project(pilots, targets, by_law, above=0)


def straight_line_with_no_floor(pilots, targets):
    def rows_for(rows, scores, target):
        slope, intercept = np.polyfit(np.log(rows), np.log(1 - scores), 1)
        return np.exp((np.log(1 - target) - intercept) / slope)

    return each_project(pilots, targets, rows_for)


def guess_from_the_order_of_the_shortfalls(pilots, targets):
    largest = pilots.groupby("project").last()
    names = sorted(targets, key=lambda name: targets[name] - largest["new_speakers"][name])
    return {"rows_needed": largest["rows"][names] * [1.4, 3.5, 8, np.inf]}


SOUND = [
    power_law_on_the_rising_part,
    forecast_from_the_rising_part,
    forecast_from_every_size,
    gains_shrink_by_a_fixed_factor,
]
NAIVE = [
    scored_on_the_same_speakers,
    power_law_through_the_guessing,
    straight_line_with_no_floor,
    guess_from_the_order_of_the_shortfalls,
]
