"""The Python API inside other people's programs: loops, threads and pools of processes."""

import os
import subprocess
import sys

import pytest

from poolquiz.parallel import CORES, forked

JOBS = """
import sys
import poolquiz

def job(number):
    seed, out = str(number), f"{sys.argv[1]}/{number}"
    if number % 3 == 0:
        poolquiz.worksheet(seed=seed, versions=4, scenarios=["backprop"], out=out)
    elif number % 3 == 1:
        poolquiz.export_bank("canvas", seed=seed, variants=6, out=out)
    else:
        poolquiz.solve([[1, number], [3, 4]], 2, upstream=[[1]]).write(out)
"""
POOLS = {
    "threads": "multiprocessing.pool.ThreadPool(6)",
    "processes": "multiprocessing.get_context('fork').Pool(2)",
}


def files_written(folder, ending):
    subprocess.run([sys.executable, "-c", JOBS + ending, folder], check=True, timeout=120)
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture(scope="module")
def one_by_one(tmp_path_factory):
    files = files_written(tmp_path_factory.mktemp("runs"), "list(map(job, range(6)))")
    assert {path.parts[0] for path in files} == set("012345")
    return files


@pytest.mark.parametrize("pool", POOLS.values(), ids=POOLS)
def test_runs_made_at_once_have_the_bytes_of_runs_made_one_by_one(tmp_path, one_by_one, pool):
    ending = f"import multiprocessing.pool\n{pool}.map(job, range(6), chunksize=1)"
    assert files_written(tmp_path, ending) == one_by_one


def test_a_program_of_many_runs_loads_the_verifiers_libraries_itself(tmp_path):
    assert files_written(tmp_path, "job(1); job(4); assert 'sympy' in sys.modules")


@pytest.mark.skipif(CORES == 1 or sys.platform != "linux", reason="nothing is forked here")
def test_a_program_of_one_thread_gets_workers():
    with forked(lambda _: os.getpid(), [1, 2]) as workers:
        assert len({os.getpid(), *workers}) == 3
