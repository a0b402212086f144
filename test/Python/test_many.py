# RUN: %{pytest} %s
import concurrent.futures
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import hsaco
import pytest

SAXPY = (Path(__file__).parent / "Inputs" / "saxpy.mlir").read_text()
SOURCES = [SAXPY.replace("@saxpy", f"@k{number}") for number in range(24)]


def test_order_and_errors():
    jobs = [SOURCES[0], "nonsense", (SOURCES[1], {"chip": "gfx1100"}), Path("missing.mlir")]
    first, refused, second, unread = hsaco.compile_many(jobs, chip="gfx942")
    assert (first.kernels["k0"].target, second.kernels["k1"].target) == ("gfx942", "gfx1100")
    assert isinstance(refused, hsaco.CompileError) and refused.diagnostics[0].line == 1
    assert isinstance(unread, hsaco.CompileError) and "missing.mlir" in str(unread)


def test_forked_processes_do_not_share_a_compiler():
    local = hsaco.compile_many(SOURCES, chip="gfx942")
    with concurrent.futures.ProcessPoolExecutor(3) as pool:
        assert hsaco.compile_many(SOURCES, pool, chip="gfx942") == local


def test_progress_only_on_a_terminal():
    command = [sys.executable, "-c", f"import hsaco; hsaco.compile_many([{SAXPY!r}] * 3)"]
    ours, theirs = pty.openpty()
    subprocess.run(command, stderr=theirs, check=True)
    assert b"compiled 3 of 3" in os.read(ours, 4096)
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""


def test_dask_with_a_worker_killed(tmp_path):
    distributed = pytest.importorskip("distributed")
    # The first link of the eighth source kills the Dask worker above its compiler. It lets
    # the worker's earlier results leave first: Dask's executor fails one that is lost on the way.
    linker = tmp_path / "linker"
    linker.write_text(
        f'#!/bin/sh\nmkdir "{tmp_path}/killed" 2>/dev/null && sleep 3 &&\n'
        f'  kill -{int(signal.SIGKILL)} "$(cut -d" " -f4 /proc/$PPID/stat)"\nexec ld.lld "$@"\n'
    )
    linker.chmod(0o755)
    jobs = [(source, {"linker": linker} if n == 7 else {}) for n, source in enumerate(SOURCES)]
    layout = {"n_workers": 2, "threads_per_worker": 1, "local_directory": str(tmp_path)}
    addresses = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with distributed.LocalCluster(**layout, **addresses) as cluster:
        with distributed.Client(cluster) as client:
            before = set(client.run(os.getpid).values())
            remote = hsaco.compile_many(jobs, client.get_executor(), chip="gfx942")
            assert before - set(client.run(os.getpid).values())
    assert [result for result in remote if isinstance(result, hsaco.CompileError)] == []
    assert list(map(bytes, remote)) == list(map(bytes, hsaco.compile_many(jobs, chip="gfx942")))
