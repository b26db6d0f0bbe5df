from gd_visualizer.documents.library import load_examples
from gd_visualizer.runs.run import run_scene


def test_the_overfitting_example_overfits():
    run = run_scene(load_examples()["overfitting"])
    held_out_costs = run.held_out_costs
    assert run.trace.outcome == "converged"
    assert held_out_costs[0] > 5 * held_out_costs.min() < held_out_costs[-1]
