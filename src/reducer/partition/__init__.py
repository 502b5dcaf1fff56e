"""3-Partition, solved directly: instances and their files, generators, ILP, SAT and DRAT."""

from reducer.partition.drat import Certificate, certify_no, check_no
from reducer.partition.export import export_model
from reducer.partition.generators import all_instances, planted, uniform
from reducer.partition.hard import hard_no, hard_yes, pairs
from reducer.partition.instance import Groups, Instance, Prepared, check_groups, prepare
from reducer.partition.read import bundled_instances, read_instances
from reducer.partition.solution import Solution
from reducer.partition.solver import METHODS, solve
from reducer.partition.write import format_instances, write_instances

__all__ = [
    "METHODS",
    "Certificate",
    "Groups",
    "Instance",
    "Prepared",
    "Solution",
    "all_instances",
    "bundled_instances",
    "certify_no",
    "check_groups",
    "check_no",
    "export_model",
    "format_instances",
    "hard_no",
    "hard_yes",
    "pairs",
    "planted",
    "prepare",
    "read_instances",
    "solve",
    "uniform",
    "write_instances",
]
