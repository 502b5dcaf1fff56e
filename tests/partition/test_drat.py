import random

import pytest

from reducer.compare import verification
from reducer.compare.certification import Certification, certify_partition
from reducer.compare.options import Options
from reducer.errors import InputError
from reducer.partition import (
    Instance,
    bundled_instances,
    certify_no,
    check_no,
    drat,
    export_model,
    hard_no,
    read_instances,
    uniform,
)
from reducer.partition.drat import claimed_instance
from reducer.system.budget import Budget
from reducer.system.satsolver import Decided


@pytest.fixture
def hard(tmp_path):
    instance = next(hard_no(30))
    certificate = certify_no(instance, tmp_path / "v1.0")
    assert certificate.certified
    return instance, certificate.cnf, certificate.proof


def test_a_large_proof_is_stored_packed_and_still_checks(monkeypatch, tmp_path):
    instance = next(hard_no(12))
    assert set(certify_partition(instance, Budget(), allow_out_of_bounds=False).files) == {
        "partition.cnf",
        "partition.drat",
    }
    monkeypatch.setattr(drat, "_LARGE", 0)
    files = certify_partition(instance, Budget(), allow_out_of_bounds=False).files
    assert set(files) == {"partition.cnf", "partition.drat.gz"}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    assert check_no(instance, tmp_path / "partition.cnf", tmp_path / "partition.drat.gz").certified


def test_a_slow_proof_leaves_time_for_the_refutation_of_the_game(monkeypatch):
    def too_slow(instance, budget, allow_out_of_bounds):
        shares.append(budget.remaining)
        return Certification("timeout")

    shares = []
    monkeypatch.setattr(verification, "certify_partition", too_slow)
    result = verification.compare(Instance([5, 5, 5, 5, 7, 5]), Options(reduction="temprano2015", timeout=10_000))
    assert 4000 < shares[0] <= 5000 and result.tetris.certified and not result.partition.certified


def test_every_bundled_no_is_certified_and_no_yes_is(tmp_path):
    for instance in read_instances(bundled_instances()):
        certificate = certify_no(instance, tmp_path / instance.name)
        assert certificate.certified == (instance.expected == "no") == (tmp_path / f"{instance.name}.drat").exists()


def test_repeated_numbers_whose_proofs_need_counting(tmp_path):
    certificates = [certify_no(each, tmp_path / each.name) for each in uniform(12, 40, count=20)]
    assert {certificate.reason for certificate in certificates} == {None, "the answer is yes"}
    assert max(len(each.proof.read_text().splitlines()) for each in certificates if each.certified) > 5


@pytest.mark.parametrize("numbers", [[1, 1, 1, 5, 6, 6], [1, 1, 1, 1, 1, 15], [1, 1, 4, 4, 4, 4, 4, 4, 4]])
def test_out_of_bounds(tmp_path, numbers):
    certificate = certify_no(Instance(numbers), tmp_path / "c", allow_out_of_bounds=True)
    assert check_no(Instance(numbers), certificate.cnf, certificate.proof, allow_out_of_bounds=True).certified


def test_the_order_of_the_numbers_does_not_matter(hard):
    instance, cnf, proof = hard
    shuffled = Instance(sorted(instance.numbers))
    assert check_no(shuffled, cnf, proof).certified
    assert claimed_instance([Instance([4, 4, 5]), shuffled], cnf) is shuffled


def test_a_proof_is_bound_to_its_instance(hard):
    _, cnf, proof = hard
    yes = Instance([4, 5, 5, 4, 4, 4])
    assert "not this instance's" in check_no(yes, cnf, proof).reason
    cnf.write_text(export_model(yes, "cnf"))
    found = check_no(yes, cnf, proof)
    assert (found.certified, found.refuted) == (False, True)


@pytest.mark.parametrize("forge", [lambda text: text + "-1 0\n", lambda text: text[: text.rindex("\n", 0, -1)]])
def test_an_altered_formula_is_refuted(hard, forge):
    instance, cnf, proof = hard
    cnf.write_text(forge(cnf.read_text()))
    assert "not this instance's" in check_no(instance, cnf, proof).reason


@pytest.mark.parametrize(("text", "reason"), [("0\n", "step 1 of the proof"), ("", "never derives the empty clause")])
def test_a_proof_with_a_gap_is_refuted(hard, text, reason):
    instance, cnf, proof = hard
    proof.write_text(text)
    found = check_no(instance, cnf, proof)
    assert (found.certified, found.refuted, reason in found.reason) == (False, True, True)


@pytest.mark.parametrize("text", ["1 x 0", "1 2", "99999999999 0"])
def test_an_unreadable_proof_is_bad_input(hard, text):
    instance, cnf, proof = hard
    proof.write_text(text)
    with pytest.raises(InputError, match="drat, line 1"):
        check_no(instance, cnf, proof)


def test_a_timeout_neither_certifies_nor_refutes(hard, tmp_path):
    for found in (check_no(*hard, timeout=1e-6), certify_no(hard[0], tmp_path / "late", timeout=1e-6)):
        assert (found.certified, found.refuted, "timeout" in found.reason) == (False, False, True)


def test_a_solver_that_wrongly_says_no_is_caught(monkeypatch, tmp_path):
    monkeypatch.setattr(drat, "solve_cnf", lambda *arguments, proof: Decided(None, b"0\n"))
    found = certify_no(Instance([4, 5, 5, 4, 4, 4]), tmp_path / "c")
    assert (found.certified, found.refuted) == (False, True)


def test_deleting_the_reason_for_a_literal_refutes_no_yes(tmp_path):
    yes, cnf, proof = Instance([4, 4, 5]), tmp_path / "c.cnf", tmp_path / "c.drat"
    cnf.write_text(export_model(yes, "cnf"))
    proof.write_text("9001 0\n9002 -9001 0\nd 9002 -9001 0\n-9002 0\n0\n")
    found = check_no(yes, cnf, proof)
    assert (found.certified, found.refuted) == (False, True)


def test_no_random_proof_refutes_a_yes(tmp_path):
    """Each proof keeps whatever random steps the checker accepts, and then claims the empty clause."""
    yes, cnf, proof = Instance([4, 5, 6, 4, 5, 6, 5, 5, 5]), tmp_path / "c.cnf", tmp_path / "c.drat"
    cnf.write_text(export_model(yes, "cnf"))
    for seed in range(5):
        rng, steps = random.Random(seed), []
        for _ in range(80):
            literals = [rng.choice([1, -1]) * v for v in rng.sample([1, 2, 3, 4, 901, 902], rng.randint(1, 2))]
            step = f"d {rng.choice(steps)}" if steps and rng.random() < 0.3 else " ".join(map(str, [*literals, 0]))
            proof.write_text("\n".join([*steps, step.replace("d d", "d"), "0"]))
            found = check_no(yes, cnf, proof)
            assert not found.certified
            if f"step {len(steps) + 2} " in found.reason:
                steps.append(step.replace("d d", "d"))
        assert steps
