import pytest
from monkey import Monkey
from monkey_invariants import has_malformed_number


def test_random_actions_cause_no_failure(qapp, tmp_path):
    monkey = Monkey(tmp_path, seed=0)
    assert monkey.coverage.list_unreached("pages")
    assert monkey.run_actions(600) == []
    assert monkey.checker.check_count > 20
    for category, min_count in {"commands": 40, "pages": 15, "controls": 50}.items():
        assert len(monkey.coverage.counts[category]) >= min_count, monkey.coverage.format_report()


@pytest.mark.parametrize("text", ["J = nan", "−inf", "2 + −3", "1e-09", "2.1e-9", "1e+30", "W = –"])
def test_malformed_number_is_detected(text):
    assert has_malformed_number(text)


@pytest.mark.parametrize("text", ["f(x) = 1e-9", "70, 1e-300", "got “nan”.", "information"])
def test_echoed_input_is_not_a_malformed_number(text):
    assert not has_malformed_number(text)
