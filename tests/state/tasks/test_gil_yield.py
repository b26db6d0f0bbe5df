from threading import Thread

from PySide6.QtCore import QEventLoop, QTimer

from gd_visualizer.state.tasks import gil_yield


def test_a_thread_waits_while_the_event_loop_runs_a_handler(qapp, qtbot, monkeypatch):
    monkeypatch.setattr(gil_yield, "_probe", None)
    monkeypatch.setattr(gil_yield, "_IDLE_TIMEOUT_SECONDS", 60)
    gil_yield.enable_gil_yield(qapp)
    thread, loop, observations = Thread(target=gil_yield.wait_for_gui_idle), QEventLoop(), []

    def handle_timeout():
        thread.start()
        thread.join(0.05)
        observations.append(thread.is_alive())
        loop.quit()

    QTimer.singleShot(5, handle_timeout)
    loop.exec()
    assert observations == [True]
    qtbot.waitUntil(lambda: not thread.is_alive())
