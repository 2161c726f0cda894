"""How often personal exercises are passed by sound methods, naive ones and copied answers.

The seeds are not those of the tests. Run `python -m benchmarks.study_personal`.
"""

from __future__ import annotations

import numpy as np
from joblib import Parallel, delayed

from dataprimer.course.source import chapter_sources
from tests.course.cohort import Cohort

SEEDS = range(2**100, 2**100 + 200)


def measure(slug: str) -> str:
    cohort = Cohort(slug, SEEDS)
    sound, naive = (
        [cohort.share_passing(cohort.solve(method)) for method in cohort.methods[kind]]
        for kind in ("SOUND", "NAIVE")
    )
    return (
        f"{slug:<18} worst of {len(sound)} sound: {min(sound):.1%}; "
        f"best of {len(naive)} naive: {max(naive):.1%}; "
        f"copied: {np.mean(cohort.shares_copied()):.1%}"
    )


if __name__ == "__main__":
    print(*Parallel(n_jobs=-1)(map(delayed(measure), chapter_sources())), sep="\n")
