"""`reducer solve` and `reducer check-drat`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from reducer.cli.common import Force, Json, Memory, Status, Timeout, claim, print_json, read_within, withdraw
from reducer.errors import InputError
from reducer.partition import METHODS, Certificate, Instance, Solution, check_no, prepare, read_instances
from reducer.partition.drat import claimed_instance
from reducer.partition.numbers import spelled
from reducer.partition.read import instance_files
from reducer.partition.write import file_stem, json_text
from reducer.runs.direct import certify_in, solve_in
from reducer.runs.workers import Pool
from reducer.system.budget import DEFAULT_TIMEOUT, Budget
from reducer.system.outputs import careful
from reducer.system.text import chosen, printable

app = typer.Typer()

Inputs = Annotated[list[str], typer.Argument(metavar="INPUT...", help="Instance files or folders, or -.")]
Format = Annotated[
    str | None, typer.Option(metavar="F", help="Read the files as: json, text, csv, orlib, bpplib or cutting-stock.")
]
OutOfBounds = Annotated[
    bool,
    typer.Option(
        "--allow-out-of-bounds", help="Allow groups of any size: add nothing to numbers outside T/4 < a < T/2."
    ),
]


def read_inputs(inputs: list[str], format: str | None) -> Iterator[Instance | InputError]:
    return (item for source in inputs for item in read_instances(source, format=format))


def good_instances(inputs: list[str], format: str | None, status: Status) -> Iterator[Instance]:
    return status.good(read_inputs(inputs, format))


@app.command()
def solve(
    inputs: Inputs,
    method: Annotated[str, typer.Option(metavar="M", help="auto, ilp, sat, or assignment (textbook ILP).")] = "auto",
    timeout: Timeout = DEFAULT_TIMEOUT,
    memory: Memory = None,
    certificate: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a CNF and a checked DRAT proof here for each NO.")
    ] = None,
    force: Force = False,
    allow_out_of_bounds: OutOfBounds = False,
    format: Format = None,
    json: Json = False,
) -> None:
    """Decide 3-Partition instances directly, and print the groups of each YES."""
    method, status, taken = chosen("method", method, METHODS), Status(), set[str]()
    read = read_within(good_instances(inputs, format, status), inputs, timeout, memory)
    stems: Iterable[tuple[Instance, Path | None]] = ((instance, None) for instance in read)
    if certificate is not None:
        stems = [(instance, certificate / file_stem(instance.name, taken)) for instance in read]
        claim(force, instance_files(*inputs), *(file for _, stem in stems for file in _files(stem)))
    with Pool() as pool:
        for instance, stem in stems:
            try:
                solution = solve_in(pool, instance, method, timeout, memory, allow_out_of_bounds=allow_out_of_bounds)
            except InputError as error:
                status.refuse(error)
                continue
            record = _record(instance, solution, allow_out_of_bounds)
            status.undecided |= solution.answer == "unknown"
            status.mismatch |= "kind" in record
            with careful().answering(instance.numbers, instance.target, allow_out_of_bounds):
                try:
                    if stem is not None and solution.answer == "no":
                        left = timeout - solution.seconds
                        found = certify_in(pool, instance, stem, left, memory, allow_out_of_bounds=allow_out_of_bounds)
                        record |= _certificate_record(found, status)
                finally:  # an answer is told even if its certificate cannot be stored
                    print(json_text(record) if json else _words(record), flush=True)
                if "proof" not in record:
                    withdraw(*_files(stem))
    status.exit()


def _files(stem: Path | None) -> list[Path]:
    return [] if stem is None else [Path(f"{stem}.cnf"), Path(f"{stem}.drat")]


def _record(instance: Instance, solution: Solution, allow_out_of_bounds: bool) -> dict[str, Any]:
    unexpected = {instance.expected, solution.answer} == {"yes", "no"}
    record = {
        "name": instance.name,
        "answer": solution.answer,
        "groups": solution.groups and [[instance.numbers[i] for i in group] for group in solution.groups],
        "target": instance.target,
        "method": solution.method,
        "reason": solution.reason,
        "effort": solution.effort,
        "seconds": round(solution.seconds, 6),
        "steps": prepare(instance, allow_out_of_bounds=allow_out_of_bounds).steps or None,
        "expected": instance.expected,
        "kind": "unexpected-answer" if unexpected else None,
    }
    return {key: value for key, value in record.items() if value is not None}


def _certificate_record(found: Certificate, status: Status) -> dict[str, Any]:
    status.mismatch |= found.refuted
    status.undecided |= not found.certified
    record = {"certified": found.certified, "uncertified": found.reason, "cnf": found.cnf, "proof": found.proof}
    return {key: str(value) if isinstance(value, Path) else value for key, value in record.items() if value is not None}


def _words(record: dict[str, Any]) -> str:
    lines = [f"{record['name']}: {record['answer']} ({record['method']}, {record['seconds']:.2f} s)"]
    if "kind" in record:
        lines.append(f"MISMATCH: the expected answer was {record['expected']}")
    lines += [f"prepared: {step}" for step in record.get("steps", ())]
    lines += [f"{' + '.join(map(spelled, group))} = {spelled(record['target'])}" for group in record.get("groups", ())]
    lines += [record["reason"]] if "reason" in record else []
    if "certified" in record:
        lines.append(
            f"certified: {record['proof']}" if record["certified"] else f"not certified: {record['uncertified']}"
        )
    return "\n  ".join(map(printable, lines))


@app.command("check-drat")
def check_drat(
    source: Annotated[str, typer.Argument(metavar="INPUT", help="Instances, among them the one that is refuted.")],
    cnf: Annotated[Path, typer.Argument(metavar="CNF", help="The stored formula.")],
    proof: Annotated[
        Path | None, typer.Argument(metavar="[PROOF]", help="By default, CNF ending in .drat or .drat.gz.")
    ] = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    allow_out_of_bounds: OutOfBounds = False,
    format: Format = None,
    json: Json = False,
) -> None:
    """Check that a stored CNF encodes an instance, and that its DRAT proof refutes it."""
    status = Status()
    instance = claimed_instance(good_instances([source], format, status), cnf)
    if instance is None:
        status.exit()
    beside = [cnf.with_suffix(suffix) for suffix in (".drat", ".drat.gz")]
    proof = proof or next(filter(Path.exists, beside), beside[0])
    with Budget(timeout).enforced():
        found = check_no(instance, cnf, proof, timeout=timeout, allow_out_of_bounds=allow_out_of_bounds)
    record = {"name": instance.name} | _certificate_record(found, status)
    if json:
        print_json(record)
    else:
        print(printable(f"{instance.name}: " + ("NO, proved" if found.certified else f"not proved: {found.reason}")))
    status.exit()
