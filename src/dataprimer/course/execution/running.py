"""Running one submission with nbgrader, under time and memory limits, in a scratch folder.

This guards against accidents. It is not a sandbox: the code runs with the grader's permissions.
"""

from __future__ import annotations

import contextlib
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import psutil
from nbclient.exceptions import DeadKernelError
from nbformat import from_dict, v4
from nbgrader.utils import determine_grade

from dataprimer.course.execution.kernels import ErrorsOnly, new_kernel
from dataprimer.course.execution.restore import Step
from dataprimer.course.execution.scopes import call

#: A whole submission may take this many times the limit for one cell.
CELL_LIMITS_PER_SUBMISSION = 10
TOO_SLOW = "ran past the time limit"
# IPython's own exit() would shut the kernel down while the next cell runs.
# With `n_jobs`, starting the workers would use up the limits of time and memory.
PROLOGUE = "from sys import exit, exit as quit\n__import__('joblib').parallel_config('sequential')"


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    megabytes: int = 2048


@dataclass(frozen=True)
class Outcome:
    """`stopped` means that `error` is a limit or a crash, rather than an exception.

    `lines` are the lines of code that an exception passed through, innermost last.
    `mistake` is a failed check's advice, or else the name of the exception or limit.
    """

    points: float = 0.0
    error: str = ""
    stopped: bool = False
    lines: tuple[str, ...] = ()
    mistake: str = ""
    is_advice: bool = False

    @property
    def is_slow(self) -> bool:
        return self.stopped and self.error.startswith(TOO_SLOW)


def run_steps(
    steps: list[Step], limits: Limits, files: Mapping[str, Path] | None = None
) -> list[Outcome]:
    """Run the cells in order. If one has to be stopped, start afresh without it."""
    stopped: dict[int, Outcome] = {}
    finished: dict[int, Outcome] = {}
    own_code = [f"{step.code}\n{step.hidden}" for step in steps if step.role in {"given", "check"}]
    own_code.append("import joblib")
    allowance = limits.seconds * CELL_LIMITS_PER_SUBMISSION
    deadline = time.monotonic() + allowance
    while len(stopped | finished) < len(steps) and time.monotonic() < deadline:
        with (
            tempfile.TemporaryDirectory(prefix="grade-", ignore_cleanup_errors=True) as scratch,
            new_kernel(scratch, own_code) as executor,
            Watchdog(executor.km.provisioner.pid, limits) as watchdog,
        ):
            for name, source in (files or {}).items():
                Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, Path(scratch, name))
            _run_cell(executor, PROLOGUE, {})
            for index, step in enumerate(steps):
                if index in stopped:
                    continue
                if time.monotonic() > deadline:
                    break
                watchdog.deadline = time.monotonic() + limits.seconds
                hidden = call("run_hidden", step.hidden) if step.hidden else ""
                try:
                    outcome = _run_cell(executor, f"{step.code}\n{hidden}", step.grading)
                except DeadKernelError:
                    outcome = _stopped("crashed Python")
                # Look once more, so that the next cell is not blamed for this one's memory.
                if reason := watchdog.enforce():
                    outcome = _stopped(reason)
                if outcome.stopped:
                    stopped[index] = outcome
                    break
                finished.setdefault(index, outcome)
    too_late = _stopped(f"was not reached in the {allowance:g} s allowed")
    outcomes = stopped | finished
    return [outcomes.get(index, too_late) for index in range(len(steps))]


def _stopped(reason: str) -> Outcome:
    return Outcome(error=reason, stopped=True, mistake=f"The code {reason}.")


def _run_cell(executor: ErrorsOnly, code: str, grading: dict) -> Outcome:
    cell = v4.new_code_cell(code, metadata=from_dict({"nbgrader": grading}))
    executor.execute_cell(cell, 0)
    points = float(determine_grade(cell)[0]) if grading else 0.0
    if not cell.outputs:
        return Outcome(points)
    name, message = cell.outputs[0].ename, cell.outputs[0].evalue[:2000]
    if name == "Failed":
        advice = "".join(cell.outputs[0].traceback[-1:])[:2000]
        return Outcome(points, message, mistake=advice, is_advice=True)
    message = re.sub(r"\(\S+, (line \d+)\)$", r"(\1)", message)  # a cell's made-up file name
    traceback = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(cell.outputs[0].traceback))
    lines = re.findall(r"^-*> *\d+ +(\S.*)", traceback, re.MULTILINE)
    return Outcome(points, f"{name}: {message}".rstrip(": "), lines=tuple(lines), mistake=name)


class Watchdog:
    """Kills a kernel and its children at a limit. Polling works on Linux, macOS and Windows."""

    def __init__(self, pid: int, limits: Limits) -> None:
        self.deadline = float("inf")
        self._reason = ""
        self._kernel = psutil.Process(pid)
        self._limits = limits
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Watchdog:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        self._thread.join()
        self._kill(self._family()[1:])

    def enforce(self) -> str:
        """The limit that has been broken, if any."""
        family = self._family()
        if not self._reason:
            if sum(map(_resident_bytes, family)) > self._limits.megabytes * 2**20:
                self._reason = f"went over the memory limit of {self._limits.megabytes:,} MB"
            elif time.monotonic() > self.deadline:
                self._reason = f"{TOO_SLOW} of {self._limits.seconds:g} s"
        if self._reason:
            self._kill(family)
        return self._reason

    def _watch(self) -> None:
        while not self._done.wait(0.1) and not self.enforce():
            pass

    def _family(self) -> list[psutil.Process]:
        try:
            return [self._kernel, *self._kernel.children(recursive=True)]
        except psutil.Error:
            return []

    @staticmethod
    def _kill(processes: list[psutil.Process]) -> None:
        for process in processes:
            with contextlib.suppress(psutil.Error):
                process.kill()


def _resident_bytes(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0
