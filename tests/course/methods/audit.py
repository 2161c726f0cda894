"""Ways to find the late test and the change of units."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score


def paired(export, admission):
    """The first results, the last results and the outcome of the same stays, with gaps as NaN."""
    first = admission.set_index("stay").replace(-999, np.nan)
    last = export.set_index("stay").replace(-999, np.nan).loc[first.index]
    return first, last[first.columns], last["intensive_care"]


def answer(suspicion, first, last):
    other_units = np.log(first.median() / last.median()).abs().idxmax()
    return {"leak": suspicion.idxmax(), "other_units": other_units}


def standardised(table):
    return (table - table.mean()) / table.std()


def auc_then_and_now(export, admission):
    first, last, outcome = paired(export, admission)

    def strength(column):
        known = column.notna()
        return abs(roc_auc_score(outcome[known], column[known]) - 0.5)

    return answer(last.apply(strength) - first.apply(strength), first, last)


def change_that_follows_the_outcome(export, admission):
    first, last, outcome = paired(export, admission)
    change = standardised(last) - standardised(first)
    return answer(change.corrwith(outcome).abs(), first, last)


def launch_one_column_at_a_time(export, admission):
    first, last, outcome = paired(export, admission)
    live, seen = standardised(first).fillna(0), standardised(last).fillna(0)
    model = LogisticRegression().fit(seen, outcome)
    losses = live.apply(
        lambda column: log_loss(outcome, model.predict_proba(seen.assign(**{column.name: column})))
    )
    return answer(losses, first, last)


def strongest_column(export, admission):
    first, last, outcome = paired(export, admission)
    return answer(last.corrwith(outcome).abs(), first, last)


def change_before_mending_units(export, admission):
    first, last, outcome = paired(export, admission)
    change = last - first
    return answer((change[outcome].mean() - change[~outcome].mean()).abs(), first, last)


def least_steady_column(export, admission):
    first, last, _ = paired(export, admission)
    return answer(-first.corrwith(last), first, last)


def spread_that_grew_most(export, admission):
    first, last, _ = paired(export, admission)
    return answer((last / last.mean()).std() / (first / first.mean()).std(), first, last)


SOUND = [auc_then_and_now, change_that_follows_the_outcome, launch_one_column_at_a_time]
NAIVE = [strongest_column, change_before_mending_units, least_steady_column, spread_that_grew_most]
