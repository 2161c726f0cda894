"""Starting a new kernel for one submission, with a bare environment and a scratch folder."""

from __future__ import annotations

import ast
import asyncio
import contextlib
import json
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from functools import cache
from queue import Empty
from typing import Any

import psutil
import zmq
from jupyter_client.asynchronous import AsyncKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner
from nbformat import NotebookNode, v4
from nbgrader.preprocessors import Execute

#: Python needs these to start. Other variables, which may hold tokens, are not passed on.
INHERITED = {
    *["PATH", "HOME", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONPATH"],
    *["PYTHONHOME", "PYTHONUSERBASE", "VIRTUAL_ENV", "CONDA_PREFIX", "MPLCONFIGDIR"],
    *["SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "USERPROFILE", "USERNAME"],
    *["APPDATA", "LOCALAPPDATA", "PROGRAMDATA"],
}
#: Importing these takes longer than running most notebooks, and they survive a fork.
PRELOADED = {"numpy", "scipy", "pandas", "joblib", "sklearn", "imblearn", "dataprimer"}
ONE_REQUEST = threading.Lock()
QUIET_LOG = logging.Logger("dataprimer.course.kernel")
QUIET_LOG.addHandler(logging.NullHandler())


class ErrorsOnly(Execute):
    """Drops output as it arrives, so a flood cannot fill memory and a warning costs no marks."""

    def process_message(self, msg: dict, cell: NotebookNode, cell_index: int) -> None:
        # nbgrader adds any exception to the cell from the kernel's reply.
        if msg["msg_type"] == "status":
            super().process_message(msg, cell, cell_index)


class PromptClient(AsyncKernelClient):
    """Connects without Jupyter's fixed pauses, which last as long as a notebook's cells."""

    def start_channels(self, *channels: Any, **options: Any) -> None:
        self.context.setsockopt(zmq.RECONNECT_IVL, 5)  # milliseconds
        super().start_channels(*channels, **options)

    async def wait_for_ready(self, timeout: float | None = None) -> None:  # type: ignore[override]
        """Ask until both channels answer. Messages that are left over are ignored later."""
        deadline = time.monotonic() + (timeout or 60)
        while time.monotonic() < deadline and await self.is_alive():
            self.kernel_info()
            with contextlib.suppress(Empty):
                await self.get_shell_msg(timeout=1)
                await self.get_iopub_msg(timeout=0.02)
                return
        raise RuntimeError("the kernel did not start")


@contextlib.contextmanager
def new_kernel(scratch: str, own_code: Iterable[str]) -> Iterator[ErrorsOnly]:
    """`own_code` is the assignment's, never a student's: its imports may be done in advance."""
    manager = AsyncKernelManager(
        # With no folders to search, "python3" is this interpreter, which has dataprimer.
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        kernel_name="python3",
        connection_file=os.path.join(scratch, ".kernel.json"),
        log=QUIET_LOG,
        client_factory=PromptClient,
    )
    if os.name == "posix":  # kernels that start together can race for a TCP port
        manager.transport, manager.ip = "ipc", os.path.join(scratch, ".k")
    if sys.platform == "linux":  # forking is unsafe on macOS, and absent on Windows
        imports = [statement for code in own_code for statement in _slow_imports(code)]
        manager.provisioner = ForkedKernel(imports, parent=manager, kernel_spec=manager.kernel_spec)
    executor = ErrorsOnly(timeout=None, shutdown_kernel="immediate", log=QUIET_LOG)
    executor.km, executor.nb = manager, v4.new_notebook(cells=[v4.new_code_cell()])
    executor.reset_execution_trackers()
    environment = _environment() | dict.fromkeys(["TMPDIR", "TEMP", "TMP", "IPYTHONDIR"], scratch)
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with executor.setup_kernel(cwd=scratch, env=environment, cleanup_kc=True, **silent):
        yield executor


class ForkedKernel(LocalProvisioner):
    """Gets its process from `forkserver`, in place of starting Python."""

    parent: Any
    process: Any

    def __init__(self, imports: list[str], **options: Any) -> None:
        super().__init__(**options)
        self._imports = imports

    async def launch_kernel(self, cmd: list[str], **options: Any) -> Any:
        request = {"imports": self._imports, "connection_file": self.parent.connection_file}
        request |= {"cwd": options["cwd"], "env": options["env"]}
        with ONE_REQUEST:
            if _fork_server().poll() is not None:
                _fork_server.cache_clear()
            server: Any = _fork_server()
            print(json.dumps(request), file=server.stdin)
            self.pid = self.pgid = int(server.stdout.readline())
        self.process = psutil.Process(self.pid)
        return self.connection_info

    async def poll(self) -> int | None:
        return None if self.process and self.process.is_running() else 0

    async def wait(self) -> int:
        while await self.poll() is None:
            await asyncio.sleep(0.005)
        self.process = None
        return 0

    async def kill(self, restart: bool = False) -> None:
        await super().kill(restart)
        for _ in range(50):  # the manager would look again only after 0.1 s
            if await self.poll() is None:
                await asyncio.sleep(0.002)

    async def send_signal(self, signum: int) -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            await super().send_signal(signum)


@cache
def _fork_server() -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "dataprimer.course.execution.forkserver"],
        env=_environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        bufsize=1,
        start_new_session=True,  # so that it outlives Ctrl-C, and can clear up
    )


def _environment() -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name.upper() in INHERITED}
    return inherited | {f"{library}_NUM_THREADS": "1" for library in ["OMP", "OPENBLAS", "MKL"]}


def _slow_imports(code: str) -> Iterator[str]:
    with contextlib.suppress(SyntaxError):  # such as a %magic
        for node in ast.parse(code).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = getattr(node, "module", None) or node.names[0].name
                if module.partition(".")[0] in PRELOADED:
                    yield ast.unparse(node)
