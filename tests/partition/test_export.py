import re
import shutil
import subprocess
from collections import Counter

import highspy
import pytest
from pysat.formula import CNF
from pysat.solvers import Glucose4

from reducer.partition import Instance, bundled_instances, export_model, hard_no, planted, read_instances
from reducer.partition.export import recorded_instance
from reducer.version import __version__

INSTANCES = [
    *[instance for instance in read_instances(bundled_instances()) if instance.s <= 4][::4],
    Instance([4, 4, 4, 4, 4, 6], 13, "name\nEnd\np cnf 0 0", "no"),
    Instance([1, 1, 1, 5, 6, 6], 10, "out of bounds", "no"),
    Instance([1, 1, 1, 7, 5, 5], 10, "out of bounds", "yes"),
    Instance([10**12 + n for n in (4, 4, 4, 4, 5, 5)], None, "huge", "yes"),
    Instance(["2.5", "3.5", 4], 10, "decimals", "yes"),
]


def highs_answer(path):
    highs = highspy.Highs()
    highs.silent()
    assert highs.readModel(str(path)) != highspy.HighsStatus.kError
    highs.run()
    return {"kOptimal": "yes", "kInfeasible": "no"}[highs.getModelStatus().name]


def glpk_answer(path):
    if not shutil.which("glpsol"):
        pytest.skip("GLPK's glpsol is not installed")
    said = subprocess.run(["glpsol", f"--{path.suffix[1:]}", path], capture_output=True, text=True, check=True).stdout
    return "yes" if "INTEGER OPTIMAL" in said else "no" if re.search("NO (PRIMAL|INTEGER) FEASIBLE", said) else said


@pytest.mark.parametrize("reader", [highs_answer, glpk_answer])
@pytest.mark.parametrize("format", ["lp", "mps"])
@pytest.mark.parametrize("assignment", [False, True])
def test_a_solver_that_reads_the_ilp_gets_the_same_answer(tmp_path, reader, format, assignment):
    for instance in INSTANCES:
        path = tmp_path / f"model.{format}"
        path.write_text(export_model(instance, format, assignment=assignment, allow_out_of_bounds=True))
        assert reader(path) == instance.expected, instance.name


@pytest.mark.parametrize("instance", [*INSTANCES, next(hard_no(10))], ids=lambda instance: instance.name[:20])
def test_glucose_gets_the_same_answer_and_the_map_gives_the_groups(instance):
    text = export_model(instance, "cnf", allow_out_of_bounds=instance.name == "out of bounds")
    formula = CNF(from_string=text)
    assert f"\np cnf {formula.nv} {len(formula.clauses)}\n" in text
    with Glucose4(bootstrap_with=formula.clauses) as solver:
        assert solver.solve() == (instance.expected == "yes")
        model = solver.get_model()
    if model and "prepared:" not in text:
        groups = [list(map(int, row.split())) for v, row in re.findall(r"c var (\d+) = (.*)", text) if int(v) in model]
        assert {sum(group) for group in groups} == {instance.target}
        assert Counter(number for group in groups for number in group) == Counter(instance.numbers)


@pytest.mark.parametrize("format", ["cnf", "lp", "mps"])
def test_a_model_records_the_instance_and_the_version_but_not_the_answer(tmp_path, format):
    instance = next(planted(100, 60))
    text = export_model(instance, format)
    (tmp_path / "model").write_text(text)
    assert recorded_instance(tmp_path / "model") == Instance(instance.numbers, 60, instance.name)
    assert f"reducer {__version__}" in text
    assert max(map(len, text.splitlines())) < 255
