"""Releasing memory between interactions. Automatic collection is disabled, as in the app."""

import weakref

from gd_visualizer.state.memory import MemoryReleaser


class Cycle:
    def __init__(self):
        self.reference = self


def test_an_edit_leads_to_a_full_collection_and_then_the_timers_stop(driver):
    releaser, reference = MemoryReleaser(driver.session, idle_delay_ms=1), weakref.ref(Cycle())
    driver.type_text("Learning rate", "0.011")
    assert driver.wait_until(lambda: releaser.is_idle)
    assert reference() is None


def test_no_full_collection_runs_during_playback(driver):
    driver.press_keys("Space")
    releaser, reference = MemoryReleaser(driver.session, idle_delay_ms=1), weakref.ref(Cycle())
    driver.session.show_message("A change")
    assert driver.wait_until(lambda: driver.session.playback.epoch > 1)
    assert reference() is not None
    driver.press_keys("Space")
    assert driver.wait_until(lambda: releaser.is_idle)
    assert reference() is None
