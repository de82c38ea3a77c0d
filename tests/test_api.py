"""What a Python caller may pass."""

from fractions import Fraction

import numpy as np
import pytest

import poolquiz
from poolquiz import Given, InputError, Question, Quiz


def test_lists_floats_and_string_paths_are_taken_as_meant(tmp_path):
    question = Question("clean", points=2.5, pins=Given(input=[[0.1, 3], [5, 6]], window=[2, 2]))
    run = poolquiz.worksheet(Quiz([question]), formats=["md"], out=str(tmp_path / "run"))
    [problem] = poolquiz.read_manifest(str(run.folder)).problems()
    assert (problem.points, problem.parts[2].answer) == (Fraction(5, 2), ((Fraction("3.525"),),))


@pytest.mark.parametrize(
    ("pins", "cause"),
    [(Given(window=3), r"pins\.window"), (Given(input=((1, 2), (3,))), "ragged")],
)
def test_pins_of_the_wrong_form_are_refused(tmp_path, pins, cause):
    with pytest.raises(InputError, match=cause):
        poolquiz.worksheet(Quiz((Question("clean", pins=pins),)), out=tmp_path)


def test_solve_takes_a_numpy_array():
    assert poolquiz.solve(np.array([[1.0, 3], [5, 6.5]]), 2).avg_pool == ((Fraction(31, 8),),)
