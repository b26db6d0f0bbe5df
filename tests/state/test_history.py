import pytest

from gd_visualizer.documents.workspace import Workspace
from gd_visualizer.state.history import History


@pytest.fixture
def history(scene):
    return History(Workspace.from_scene(scene))


def push_seed(history, seed, merge_key=None):
    workspace = history.workspace
    history.push(workspace.edit_scene(workspace.scene.with_method(seed=seed)), merge_key)


def get_seed(history):
    return history.workspace.scene.method.seed


def undo_all(history):
    """Return the seed after each undo step."""
    seeds = []
    while history.can_undo:
        history.undo()
        seeds.append(get_seed(history))
    return seeds


def test_undo_and_redo_do_nothing_without_steps(history):
    initial_workspace = history.workspace
    history.undo()
    history.redo()
    assert history.workspace is initial_workspace
    assert not history.can_undo and not history.can_redo


def test_redo_reverses_undo(history):
    push_seed(history, 1)
    push_seed(history, 2)
    assert undo_all(history) == [1, 0]
    for expected_seed in (1, 2):
        assert history.can_redo
        history.redo()
        assert get_seed(history) == expected_seed
    assert not history.can_redo


def test_push_clears_redo_steps(history):
    push_seed(history, 1)
    history.undo()
    push_seed(history, 2)
    assert not history.can_redo


def test_equal_workspace_adds_no_step_and_keeps_redo_steps(history):
    push_seed(history, 1)
    history.undo()
    push_seed(history, 0)
    assert history.can_redo and not history.can_undo


@pytest.mark.parametrize(
    ("merge_keys", "expected_seeds"),
    [
        ((None, None, None), [2, 1, 0]),
        (("a", "a", "a"), [0]),
        (("a", "a", "b"), [2, 0]),
        (("a", None, "a"), [2, 1, 0]),
        ((0, 0, None), [2, 0]),
    ],
)
def test_only_consecutive_equal_merge_keys_are_one_step(history, merge_keys, expected_seeds):
    for seed, merge_key in enumerate(merge_keys, 1):
        push_seed(history, seed, merge_key)
    assert undo_all(history) == expected_seeds


def test_undo_ends_a_merge(history):
    push_seed(history, 1)
    push_seed(history, 2, "a")
    history.undo()
    push_seed(history, 3, "a")
    assert undo_all(history) == [1, 0]


def test_only_the_newest_200_steps_are_kept(history):
    for seed in range(1, 206):
        push_seed(history, seed)
    assert undo_all(history) == list(range(204, 4, -1))


def test_scene_kept_without_a_step_survives_undo_and_redo(history, scene):
    push_seed(history, 1)
    history.workspace = history.workspace.add_kept_scenes([scene])
    history.undo()
    assert (get_seed(history), history.workspace.kept_scenes) == (0, (scene,))
    history.redo()
    assert (get_seed(history), history.workspace.kept_scenes) == (1, (scene,))


def test_scene_kept_between_merged_changes_survives_undo(history, scene):
    push_seed(history, 1, "a")
    history.workspace = history.workspace.add_kept_scenes([scene])
    push_seed(history, 2, "a")
    undo_all(history)
    assert history.workspace.kept_scenes == (scene,)


def test_scene_kept_by_a_step_is_removed_by_undo(history, scene):
    history.push(history.workspace.add_kept_scenes([scene]))
    history.undo()
    assert history.workspace.kept_scenes == ()
