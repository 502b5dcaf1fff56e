import itertools
import subprocess
import sys

import pytest

from reducer.check.sat import check_unsat
from reducer.system.budget import Budget, OutOfBudget
from reducer.system.satsolver import solve_cnf


def pigeons(holes):
    seats = [[pigeon * holes + hole + 1 for hole in range(holes)] for pigeon in range(holes + 1)]
    return seats + [[-a[hole], -b[hole]] for a, b in itertools.combinations(seats, 2) for hole in range(holes)]


@pytest.mark.parametrize("solver", ["cadical195", "glucose4"])
def test_a_model_or_a_proof(solver):
    assert solve_cnf([[1, 2], [-1]], Budget(), proof=True, solver=solver).model == {2}
    for clauses in pigeons(5), [[1], [-1]], [[1], []]:
        decided = solve_cnf(clauses, Budget(), proof=True, solver=solver)
        assert (decided.model, check_unsat(clauses, decided.proof).fault) == (None, None)


def test_limits():
    counts = []
    with pytest.raises(OutOfBudget, match="conflicts"):
        solve_cnf(pigeons(12), Budget(), slices=2, progress=lambda conflicts, _: counts.append(conflicts))
    assert len(counts) == 2 and 0 < counts[0] < counts[1]
    with pytest.raises(OutOfBudget, match="timeout"):
        solve_cnf(pigeons(12), Budget(0.05))


def test_each_ctrl_c_interrupts_inside_the_solver_and_after_it():
    code = f"""
import signal, subprocess, time
from reducer.system import satsolver
from reducer.system.budget import Budget
signal.signal(signal.SIGINT, signal.default_int_handler)
satsolver.SLICE_CONFLICTS = 10**9
satsolver.solve_cnf([[1]], Budget())
for work in [lambda: satsolver.solve_cnf({pigeons(13)}, Budget())] * 2 + [lambda: time.sleep(20)]:
    try:
        subprocess.Popen("sleep 0.3; kill -INT $PPID", shell=True)
        work()
    except KeyboardInterrupt:
        print("interrupted")
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=30)
    assert (done.stdout, done.returncode) == ("interrupted\n" * 3, 0)
