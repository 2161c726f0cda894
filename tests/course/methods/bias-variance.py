"""Ways to find each project's main problem."""

import numpy as np

from dataprimer import diagnosis

PROBLEMS = ["bias", "variance", "mismatch", "dev_overfitting"]
SETS = {
    "train": ("source", "fitting"),
    "train_dev": ("source", "nothing"),
    "dev": ("target", "choosing"),
    "test": ("target", "nothing"),
}


def each_project(log, human, problem_of):
    wrong = log["label"] != log["predicted"]
    errors = wrong.groupby([log["project"], log["origin"], log["used_for"]]).mean().to_dict()
    return {
        "main_problem": {
            name: problem_of(human=floor, **{rung: errors[name, *at] for rung, at in SETS.items()})
            for name, floor in human.items()
        }
    }


def largest_rise(**ladder):
    return PROBLEMS[np.diff(list(ladder.values())).argmax()]


def errors_of(people, judge):
    return people[people["judge"] == judge].set_index("project")["error"]


def largest_rise_from_the_best_judge(log, people):
    return each_project(log, people.groupby("project")["error"].min(), largest_rise)


def diagnose_from_one_expert(log, people):
    def problem_of(**ladder):
        return diagnosis.diagnose(**ladder).to_frame()["size"].idxmax()

    return each_project(log, errors_of(people, "one expert"), problem_of)


def bias_from_zero(log, people):
    return each_project(log, dict.fromkeys(people["project"], 0), largest_rise)


def bias_from_a_newcomer(log, people):
    return each_project(log, errors_of(people, "one newcomer"), largest_rise)


def bias_from_the_average_judge(log, people):
    return each_project(log, people.groupby("project")["error"].mean(), largest_rise)


def no_train_dev_set(log, people):
    def problem_of(**ladder):
        return largest_rise(**ladder | {"train_dev": ladder["dev"]})

    return each_project(log, errors_of(people, "panel of experts"), problem_of)


SOUND = [largest_rise_from_the_best_judge, diagnose_from_one_expert]
NAIVE = [bias_from_zero, bias_from_a_newcomer, bias_from_the_average_judge, no_train_dev_set]
