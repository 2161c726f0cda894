"""A process that imports the slow libraries once, and then forks a new kernel on each request.

It runs no student's code itself. It ends, and its kernels with it, when its input is closed.
"""

from __future__ import annotations

import contextlib
import gc
import json
import os
import signal
import sys
import tempfile

import ipykernel.debugger  # noqa: F401 (each kernel would otherwise spend 0.1 s on this)
import numpy as np
import psutil
from ipykernel.kernelapp import IPKernelApp

import dataprimer.course.execution.scopes  # noqa: F401 (every kernel needs it)


def serve() -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # leave no zombies
    for line in sys.stdin:
        request = json.loads(line)
        for statement in request["imports"]:
            with contextlib.suppress(Exception):  # the notebook will report it
                exec(statement, {})
        gc.freeze()  # or each kernel's first collection would copy every page
        if os.fork() == 0:
            _become_kernel(request["connection_file"], request["cwd"], request["env"])
            os._exit(0)
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            process.kill()


def _become_kernel(connection_file: str, cwd: str, env: dict[str, str]) -> None:
    os.setsid()
    print(os.getpid(), flush=True)
    for stream in sys.stdin, sys.stdout:
        os.dup2(sys.stderr.fileno(), stream.fileno())
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.chdir(cwd)
    os.environ.update(env)
    tempfile.tempdir = None
    np.random.seed()  # noqa: NPY002 (forks would otherwise share one stream)
    sys.argv[1:] = ["-f", connection_file]
    IPKernelApp.launch_instance(parent_handle=os.getppid())


if __name__ == "__main__":
    serve()
