"""Ways to find the challengers that beat the baseline."""

import numpy as np
from scipy import stats

from dataprimer import evaluation


def gains_by(marked, unit):
    gains = marked.filter(like="model").astype(int).sub(marked["baseline"], axis=0)
    return gains.groupby(unit).mean()


def significant(gains, p_values):
    return {"winners": gains.columns[(p_values < 0.05) & (gains.mean() > 0)]}


def t_test_by_writer_with_holm(marked):
    gains = gains_by(marked, marked["writer"])
    return significant(gains, evaluation.holm_adjust(stats.ttest_1samp(gains, 0).pvalue))


def signed_ranks_by_writer_with_bonferroni(marked):
    gains = gains_by(marked, marked["writer"])
    return significant(gains, 16 * stats.wilcoxon(gains).pvalue)


def bootstrap_of_writers_against_the_luckiest(marked):
    gains = gains_by(marked, marked["writer"])
    draws = np.random.default_rng(0).multinomial(100, np.full(100, 0.01), size=2000) / 100
    luck = draws @ ((gains - gains.mean()) / gains.sem()).to_numpy()
    bar = np.quantile(luck.max(axis=1), 0.95)
    return {"winners": gains.columns[gains.mean() / gains.sem() > bar]}


def no_adjustment(marked):
    gains = gains_by(marked, marked["writer"])
    return significant(gains, stats.ttest_1samp(gains, 0).pvalue)


def cheques_as_independent(marked):
    gains = gains_by(marked, marked.index)
    p_values = 2 * stats.binom.cdf(gains.lt(0).sum(), gains.ne(0).sum(), 0.5).clip(max=0.5)
    return significant(gains, evaluation.holm_adjust(p_values))


def top_three(marked):
    return {"winners": marked.filter(like="model").mean().nlargest(3).index}


SOUND = [
    t_test_by_writer_with_holm,
    signed_ranks_by_writer_with_bonferroni,
    bootstrap_of_writers_against_the_luckiest,
]
NAIVE = [no_adjustment, cheques_as_independent, top_three]
