import pytest
from samples import execute_script, get_final_parameters, run_command

from gd_visualizer.model.formula import list_spans
from gd_visualizer.model.models import SampleModel
from gd_visualizer.problems.page_specs import list_pages, with_page
from gd_visualizer.reports.script import generate_script


@pytest.fixture
def coin_driver(launch):
    driver = launch("coin-flips")
    driver.type_text("Values", "HHH")
    driver.click_control("Prior")
    return driver


def drag_in_plot(driver, plot, start, end):
    driver.drag_mouse(plot, driver.map_to_pixel(plot, *start), driver.map_to_pixel(plot, *end))


def list_page_texts(panel):
    return [span.text for span in list_spans(panel.build_page(panel.session.step))]


def test_a_prior_tempers_three_heads_until_data_outweighs_it(coin_driver, get_drawn_labels):
    driver = coin_driver
    driver.press_keys("End")
    labels = set(get_drawn_labels(driver.get_panel(1)))
    assert {"MLE = 1.0000", "MAP = 0.8000", "prior Beta(2, 2)"} <= labels
    assert driver.get_card(2).readout.text == "J = −0.71025"
    assert driver.get_panel(3).format_footer(driver.session.step)[-1] == "ℓ = −0.66943"
    driver.click_control("Toss 100")
    flips = driver.scene.data.target.values
    assert get_final_parameters(driver.run) == pytest.approx([(flips.sum() + 1) / 105])


def test_the_prior_is_dragged_typed_and_removed(coin_driver):
    driver, plot = coin_driver, coin_driver.get_panel(1)
    drag_in_plot(driver, plot, (0.5, 1), (0.25, 1))
    assert driver.scene.model.prior == pytest.approx((1.5, 2.5), abs=0.03)
    driver.press_keys("Ctrl+Z")
    drag_in_plot(driver, plot, (0.276, 0.8), (0.4, 0.8))
    assert driver.scene.model.prior == pytest.approx((12, 12), rel=0.08)
    driver.type_text("A", "3")
    driver.type_text("B", "5")
    for text, expected_message in ("-1", "A Beta prior needs"), ("0.5", "no maximum"):
        driver.type_text("B", text)
        assert expected_message in driver.status_text
        assert driver.scene.model.prior == (3, 5)
    driver.click_control("Prior", driver.sidebar)
    assert get_final_parameters(driver.run) == pytest.approx([1])


def test_a_pin_keeps_its_own_prior(coin_driver):
    driver = coin_driver
    driver.trigger_command("pin")
    driver.type_text("B", "4")
    estimates = [get_final_parameters(c.run)[0] for c in driver.session.result.compared_runs]
    assert estimates == pytest.approx([4 / 7, 0.8])


def test_choosing_binomial_works_and_too_few_trials_change_nothing(launch):
    driver = launch("exam-scores")
    driver.choose_option("Distribution", "Binomial")
    assert (driver.scene.model, driver.run.trace.outcome) == (
        SampleModel("binomial", 10),
        "converged",
    )
    driver.type_text("Values", "3, 9, 6")
    driver.type_text("Trials", "8")
    assert "number of trials, 8" in driver.status_text
    assert get_final_parameters(driver.run) == pytest.approx([0.6])
    driver.type_text("Trials", "12")
    assert get_final_parameters(driver.run) == pytest.approx([0.5])


def test_the_uniform_follows_a_value_that_is_dragged_past_the_start(launch):
    driver = launch("exam-scores")
    driver.choose_option("Distribution", "Uniform")
    assert any("slope is never 0" in text for text in list_page_texts(driver.get_panel(3)))
    drag_in_plot(driver, driver.get_panel(0), (90, 0), (160, 0))
    largest_value = driver.scene.data.target.values.max()
    assert largest_value > 150
    assert get_final_parameters(driver.run) == pytest.approx([largest_value])


def test_the_gamma_says_that_it_has_no_closed_form(launch):
    driver = launch("bus-waits")
    driver.choose_option("Distribution", "Gamma")
    assert any("no closed form" in text for text in list_page_texts(driver.get_panel(3)))


@pytest.mark.parametrize(
    "options", ["binomial --trials 100 --prior 9,9", "gaussian --prior 70,10", "uniform", "gamma"]
)
def test_every_page_is_drawn_without_nan(launch, get_drawn_labels, options):
    driver = launch("exam-scores", "--family", *options.split())
    for card in range(4):
        for page in list_pages(driver.scene, card):
            driver.session.update_scene(with_page(driver.scene, page))
            driver.wait_until_idle()
            panel = driver.get_panel(card)
            labels = get_drawn_labels(panel) if hasattr(panel, "plot_view") else []
            assert "nan" not in " ".join([*labels, panel.get_readout()]).lower()
    assert execute_script(generate_script(driver.run)) == pytest.approx(
        get_final_parameters(driver.run)
    )


@pytest.mark.parametrize("name, exponent", [("l2", 2), ("l1", 1)])
def test_halving_the_width_of_a_weight_prior_sets_the_penalty(launch, name, exponent):
    driver = launch("six-points", f"--{name}", "2")
    for card in (1, 3):
        driver.click_control("Prior", driver.get_card(card))
    plot = driver.get_panel(1)
    width = plot.curves.prior_width
    drag_in_plot(driver, plot, (-width, 0.5), (-width / 2, 0.5))
    strength = dict(driver.scene.model.penalties)[name]
    assert strength == pytest.approx(2 * 2**exponent, rel=0.15)
    assert f"{strength:g}" in list_page_texts(driver.get_panel(3))


@pytest.mark.parametrize("suffix", ["png", "svg", "gif"])
def test_the_prior_page_is_exported(qapp, tmp_path, suffix):
    path = tmp_path / f"prior.{suffix}"
    options = "--prior", "2,2", "--epochs", "2", "--size", "800x600", "--out", path
    assert run_command("export", "coin-flips", *options)[0] == 0
    assert path.stat().st_size > 5000
    assert suffix != "svg" or "MAP = 0.6667" in path.read_text()
