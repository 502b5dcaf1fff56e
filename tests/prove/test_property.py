"""Whatever is proved agrees with the blind search, and a wrong scheme is refused its neighbour's proof."""

import random
import re

import pytest
from designs import JLS, JOURNAL, TEMPRANO, altered, invented, scheme

from reducer import InputError
from reducer.check.scheme import check_proof
from reducer.experiments.hunting import hunt
from reducer.partition import Instance
from reducer.prove import prove
from reducer.verify import verify
