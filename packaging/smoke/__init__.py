"""The smoke test. `driver` and the steps are frozen into the app; `runner` starts that app."""
