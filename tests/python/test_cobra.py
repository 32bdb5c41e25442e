"""cobrapy's models, and the same models as files."""

import json
import os
import subprocess
from pathlib import Path

import cobra
import numpy as np
import pytest

import billiard
from checks import assert_mean

DATA = Path(cobra.__file__).parent / "data"


@pytest.fixture
def branch(samples):
    """An uptake of at most 10 feeds 2.5 times growth and a waste flux."""
    return cobra.io.read_sbml_model(str(samples / "branch.xml"))


def run_command(*words):
    return subprocess.run([os.environ["BILLIARD"], *map(str, words)], check=True,
                          capture_output=True, text=True).stdout


@pytest.mark.skipif("BILLIARD" not in os.environ, reason="BILLIARD is not the command's path")
@pytest.mark.parametrize("name, dimension", [("textbook", 24), ("iJO1366", 582),
                                             ("salmonella", 738)])
def test_each_form_of_a_model_is_the_same_body(name, dimension):
    sbml = DATA / f"{name}.xml.gz"
    model = cobra.io.read_sbml_model(str(sbml))
    cobra.io.save_json_model(model, "model.json")
    Path("model.lp").write_text(model.solver.to_lp())
    body = billiard.from_cobra(model)
    assert body.names == tuple(reaction.id for reaction in model.reactions)
    assert body.dimension == billiard.read("model.lp").dimension == dimension
    assert body.optimise()[0] == pytest.approx(model.slim_optimize(), rel=1e-6)
    for path in (sbml, "model.json"):
        found = json.loads(run_command("info", "--json", path))
        assert (tuple(found["variable_names"]), found["dimension"]) == (body.names, dimension)
        assert found["interior_point"] == pytest.approx(body.info.interior_point, abs=1e-6)


def test_paths_go_through_cobra(samples, branch):
    draws = billiard.sample(branch, ess=2000, seed=1)
    assert_mean(draws, [20 / 3, 4 / 3, 10 / 3], 2000)
    for name in ("branch.xml", "branch.json"):
        assert np.array_equal(billiard.sample(samples / name, ess=2000, seed=1), draws)
    Path("bad.xml").write_text("<html/>")
    with pytest.raises(billiard.FormatError, match="bad.xml: cobra cannot read"):
        billiard.read("bad.xml")


def test_bounds_and_the_optimum(branch):
    draws = billiard.sample(branch, ess=2000, bounds={"uptake": (0, 5)}, fraction_of_optimum=0.5,
                            seed=2)
    assert_mean(draws["growth"], 4 / 3, 2000)
    assert np.allclose(billiard.sample(branch, 5, fraction_of_optimum=1), [10, 4, 0])


def test_extra_constraints_and_variables_are_kept(branch):
    growth, waste = branch.reactions[1:]
    waste.bounds = -5, 20
    total = branch.problem.Variable("total")
    branch.add_cons_vars([
        total,
        branch.problem.Constraint(growth.flux_expression + waste.flux_expression - total,
                                  lb=0, ub=0),
        branch.problem.Constraint(growth.forward_variable + growth.reverse_variable + 1, ub=2),
    ])
    frame = billiard.sample(branch, seed=3).to_pandas()
    assert np.allclose(frame["total"], frame["growth"] + frame[waste.id])
    assert 0.9 < frame["growth"].max() <= 1 and frame[waste.id].min() < 0

    with branch:
        both = waste.forward_variable + waste.reverse_variable
        branch.add_cons_vars(branch.problem.Constraint(both, ub=1, name="enzyme"))
        with pytest.raises(billiard.UnsupportedError, match="enzyme treats the two directions"):
            billiard.from_cobra(branch)
    branch.add_cons_vars(branch.problem.Variable("switch", type="binary"))
    with pytest.raises(billiard.UnsupportedError, match="switch is binary"):
        billiard.from_cobra(branch)
