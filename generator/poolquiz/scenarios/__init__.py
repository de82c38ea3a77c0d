"""The scenarios, by name."""

from poolquiz.scenarios.backprop import BACKPROP
from poolquiz.scenarios.clean import CLEAN
from poolquiz.scenarios.conv_relu_pool import CONV_RELU_POOL
from poolquiz.scenarios.degenerate import DEGENERATE
from poolquiz.scenarios.design import DESIGN
from poolquiz.scenarios.floor import FLOOR
from poolquiz.scenarios.gap_params import GAP_PARAMS
from poolquiz.scenarios.invariance import INVARIANCE
from poolquiz.scenarios.negatives import NEGATIVES
from poolquiz.scenarios.overlap import OVERLAP
from poolquiz.scenarios.padding import PADDING
from poolquiz.scenarios.receptive_field import RECEPTIVE
from poolquiz.scenarios.rectangular import RECTANGULAR
from poolquiz.scenarios.scenario import Scenario
from poolquiz.scenarios.stack import STACK
from poolquiz.scenarios.tie import TIE
from poolquiz.scenarios.word_problem import WORD_PROBLEM
from poolquiz_solutions.errors import unknown

DEFAULT_SCENARIOS = (
    CLEAN,
    FLOOR,
    OVERLAP,
    NEGATIVES,
    DEGENERATE,
    TIE,
    BACKPROP,
    WORD_PROBLEM,
    RECTANGULAR,
    GAP_PARAMS,
)
_FURTHER = (STACK, RECEPTIVE, PADDING, CONV_RELU_POOL, DESIGN, INVARIANCE)
SCENARIOS = {scenario.name: scenario for scenario in DEFAULT_SCENARIOS + _FURTHER}


def find_scenario(name: str) -> Scenario:
    found = SCENARIOS.get("-".join(name.lower().replace("_", " ").split()))
    if found is None:
        raise unknown("scenario", name, SCENARIOS)
    return found
