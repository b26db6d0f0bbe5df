"""A setting means the same in the window as in the command, and what was typed is kept."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from samples import get_final_parameters, run_json_command


@pytest.mark.parametrize(
    "control, option, text", [("Learning rate", "--lr", "0.0001"), ("Start", "--start", "0.02,1")]
)
def test_a_typed_setting_gives_the_result_of_the_same_option(launch, control, option, text):
    driver = launch("peak-demand")
    driver.type_text(control, text)
    report = run_json_command("fit", "peak-demand", option, text)
    assert not driver.find_control("Standardize x").isChecked() and not report["standardized"]
    assert get_final_parameters(driver.run).tolist() == [*report["weights"], report["bias"]]


def test_the_slider_keeps_the_coordinates_and_optimizer_of_its_scale(launch):
    driver = launch("peak-demand", "--degree=10")
    assert driver.find_control("Optimizer").currentText() == "Auto: Newton's method"
    QTest.keyClick(driver.find_control("Learning rate slider"), Qt.Key.Key_Left)
    driver.wait_until_idle()
    assert driver.scene.method.learning_rate < 1
    assert (driver.run.problem.is_standardized, driver.run.optimizer_name) == (True, "newton")


def test_changing_the_optimizer_keeps_a_typed_rate(launch):
    driver = launch("six-points")
    driver.type_text("Learning rate", "0.02")
    driver.choose_option("Optimizer", "Adam")
    assert (driver.run.optimizer_name, driver.run.config.learning_rate) == ("adam", 0.02)


def test_clearing_standardize_shows_plain_descent_in_the_narrow_valley(launch):
    driver = launch("peak-demand")
    driver.click_control("Standardize x")
    assert driver.run.optimizer_name == "gd" and "narrow valley" in driver.status_text


def test_reparameterizing_is_a_checkbox_and_pins_share_the_axes(launch):
    driver = launch("coin-flips", "--lr=0.01", "--epochs=1")
    assert get_final_parameters(driver.run) == pytest.approx([0.5125])
    driver.trigger_command("pin")
    driver.click_control("Reparameterize")
    assert get_final_parameters(driver.run) == pytest.approx([0.2204], abs=5e-5)
    current, pinned = driver.session.result.compared_runs
    assert pinned.compute_points(pinned.steps)[-1] == pytest.approx([0.5125])
    assert pinned.compute_costs(pinned.steps)[0] == pytest.approx(
        current.compute_costs(current.steps)[0]
    )
