"""proofs/ refutes six pigeons in five holes, as written by CaDiCaL 3.0.1 and kissat 4.0.4."""

import gzip
import itertools
import random
from pathlib import Path

import pytest

from reducer.check.sat import check_unsat, judge, propagation
from reducer.errors import InputError, TooLarge
from reducer.formats import drat as steps
from reducer.system.budget import Budget, OutOfBudget

PROOFS = Path(__file__).with_name("proofs")
PIGEONS = [list(map(int, line.split()[:-1])) for line in (PROOFS / "pigeons.cnf").read_text().splitlines()[1:]]
REAL = ["cadical.drat", "cadical-text.drat.gz", "kissat.drat", "kissat-text.drat"]
SQUARE = [[1, 2], [1, -2], [-1, 2], [-1, -2]]


def text(lines):
    return "".join(f"{'d ' * deleted}{' '.join(map(str, [*clause, 0]))}\n" for deleted, clause in lines).encode()


@pytest.mark.parametrize("plain_seconds", [0, 1e9], ids=["compiled", "plain"])
@pytest.mark.parametrize("name", REAL)
def test_real_proofs_refute_their_formula_and_no_satisfiable_one(name, plain_seconds, monkeypatch):
    monkeypatch.setattr(propagation, "PLAIN_SECONDS", plain_seconds)
    proof = (PROOFS / name).read_bytes()
    assert check_unsat(PIGEONS, proof).fault is None
    for missing in range(0, len(PIGEONS), 8):
        assert check_unsat(PIGEONS[:missing] + PIGEONS[missing + 1 :], proof).fault


def test_kissat_needs_rat(monkeypatch):
    monkeypatch.setattr(judge._Formula, "allows", lambda *arguments: False)
    assert "does not follow" in check_unsat(PIGEONS, (PROOFS / "kissat.drat").read_bytes()).fault


@pytest.mark.parametrize(
    "proof",
    [
        b"1 0\n0\n",
        b"1 0",
        b"\xef\xbb\xbfc saved on Windows\r\n\r\n  1\t0 \r\n",
        b"d 7 8 0\n1 1 0\n",
        b"a\x02\x00",
        b"d\x0a\x20\x00a\xfe\xff\xff\xff\x0f\x00a\x03\x00a\x00",
        gzip.compress(b"a\x02\x00", mtime=0),
    ],
)
def test_spellings_of_a_proof(proof):
    assert check_unsat(SQUARE, proof).fault is None


@pytest.mark.parametrize(
    ("proof", "cause"),
    [
        ((PROOFS / "cadical.lrat.gz").read_bytes(), "an LRAT proof"),
        ((PROOFS / "cadical-text.lrat.gz").read_bytes(), "line 1: this is an LRAT proof"),
        (b"4 d 0\n5 1 0 1 2 0\n", "an LRAT proof"),
        (b"o 1 1 2 0\n", "line 1: not a DRAT step"),
        (b"0\n1 2", "line 2: not a DRAT step"),
        (b"1 0\nd\n", "line 2: not a DRAT step"),
        (b"a\x02\x00a\x04", "cut short"),
        (b"a\x82\x00", "step 1: not a literal"),
        (b"a\x01\x00", "step 1: not a literal"),
        (b"a" + b"\xff" * 9 + b"\x01\x00", "step 1: not a literal"),
        (gzip.compress(b"1 0\n", mtime=0)[:-6], "cut short"),
        (b"\xfd7zXZ\x00", "only gzip"),
    ],
    ids=range(12),
)
def test_what_is_not_drat_is_bad_input_and_not_a_wrong_proof(proof, cause):
    with pytest.raises(InputError, match=f"^p.drat.*{cause}"):
        check_unsat(SQUARE, proof, name="p.drat")


def test_limits(monkeypatch):
    with pytest.raises(OutOfBudget):
        check_unsat(SQUARE, b"1 0", Budget(0))
    monkeypatch.setattr(steps, "MAX_FILE_BYTES", 100)
    with pytest.raises(TooLarge):
        check_unsat(SQUARE, gzip.compress(b"\n" * 101))


def test_a_deleted_clause_is_gone_once_each_copy_is():
    assert check_unsat([*SQUARE, [2, 1]], b"d 1 2 0\n1 0\n").fault is None
    assert check_unsat([*SQUARE, [2, 1]], b"d 1 2 0\nd 2 1 0\n1 0\n").fault == "step 3 of the proof does not follow"


def test_deleting_the_reason_for_a_unit():
    """The unit may still be used, as in drat-trim, or its opposite added, as in the definition. Not both."""
    assert check_unsat([[3], *([-3, *clause] for clause in SQUARE)], b"d 3 0\n1 0\n").fault is None
    assert check_unsat(SQUARE, b"3 0\nd 3 0\n-3 0\n1 0\n").fault is None
    assert check_unsat([[3]], b"d 3 0\n-3 0\n0\n").fault == "step 3 of the proof does not follow"
    assert check_unsat([[3]], b"-3 0\n").fault == "step 1 of the proof does not follow"


def satisfiable(clauses, variables):
    worlds = itertools.product(*((v, -v) for v in range(1, variables + 1)))
    return any(all(not set(world).isdisjoint(clause) for clause in clauses) for world in worlds)


def rup(clauses, clause):
    true = {-literal for literal in clause}
    while not any(-literal in true for literal in true):
        left = [{x for x in each if -x not in true} for each in clauses if true.isdisjoint(each)]
        if set() in left:
            return True
        if not (units := {x for each in left if len(each) == 1 for x in each}):
            return False
        true |= units
    return True


def rat(clauses, clause):
    return all(rup(clauses, [*clause, *set(other) - {-clause[0]}]) for other in clauses if -clause[0] in other)


@pytest.mark.parametrize("seed", range(4))
def test_random_steps_against_the_definition(seed):
    """What the definition allows is accepted, and what is accepted never leaves a satisfiable formula unsatisfiable."""
    rng, refused = random.Random(seed), 0

    def drawn(variables, least):
        return [rng.choice([1, -1]) * rng.randint(1, variables) for _ in range(rng.randint(least, 3))]

    for _ in range(25):
        start = [drawn(4, 2) for _ in range(rng.randint(2, 12))]
        standing, lines = list(start), []
        for _ in range(25 * satisfiable(start, 4)):
            if standing and rng.random() < 0.3:
                lines.append((True, standing.pop(rng.randrange(len(standing)))))
                continue
            clause = drawn(6, 1)
            fault = check_unsat(start, text([*lines, (False, clause)])).fault
            assert fault is not None
            if "never derives" in fault:
                lines.append((False, clause))
                standing.append(clause)
                assert satisfiable(standing, 6)
            else:
                refused += 1
                assert not rup(standing, clause) and not rat(standing, clause)
    assert refused > 20
