import threading
import time

import numpy as np
import pytest

import vlhtrack


def draw_disc(centre_x):
    y, x = np.mgrid[:120, :160]
    return np.where((np.hypot(x - centre_x, y - 60) < 20)[..., None], [220, 30, 30], [40, 120, 60]).astype(np.uint8)


def test_boxes_equal_those_of_the_command_line(run_cli, scene_directory):
    path = scene_directory / "HSI-VIS/sim-plain-0"
    expected = np.loadtxt(run_cli("track", path, "--out", "-").splitlines(), delimiter=",")
    sequence = vlhtrack.open_sequence(scene_directory, "sim-plain-0")
    tracker = vlhtrack.Tracker()
    tracker.init(sequence[0], sequence.ground_truth[0], wavelengths=sequence.wavelengths)
    # Other types and strides hold the same values.
    cubes = [sequence[1].astype(">u2"), np.asfortranarray(sequence[2], np.float64), sequence[-1].astype(np.int64)]
    results = [tracker.update(cube) for cube in cubes]
    boxes = [sequence.ground_truth[0], *(result.box for result in results)]
    np.testing.assert_allclose(boxes, expected, atol=0.006)
    assert vlhtrack.score(boxes, sequence.ground_truth).auc > 0.7

    last = results[-1]
    assert not last.lost and last.confidence > 0.5 and last.mask.shape == (120, 160)
    rows, columns = np.nonzero(last.mask)
    np.testing.assert_allclose([columns.min(), rows.min()], last.box[:2], atol=3)


def test_a_phrase_finds_the_box_of_a_photo():
    found = vlhtrack.find(draw_disc(50), "a red ball")
    np.testing.assert_allclose(found[0].box, [30, 40, 40, 40], atol=4)
    tracker = vlhtrack.Tracker("fast")
    tracker.init(draw_disc(50), found[0].box)
    assert "red" in tracker.description
    np.testing.assert_allclose(tracker.update(draw_disc(56)).box, [36, 40, 40, 40], atol=4)


def test_another_thread_runs_during_an_update():
    tracker, frame = vlhtrack.Tracker(), draw_disc(50).astype(np.float32)
    tracker.init(frame, (30, 40, 40, 40))
    thread = threading.Thread(target=tracker.update, args=[frame])
    thread.start()
    wake_count = 0
    while thread.is_alive():
        time.sleep(1e-4)
        wake_count += 1
    assert wake_count > 5


def test_bad_input_raises_and_leaves_the_tracker_usable(scene_directory):
    tracker, frame = vlhtrack.Tracker(), draw_disc(50)
    with pytest.raises(RuntimeError, match="init"):
        tracker.update(frame)
    with pytest.warns(UserWarning, match="English"):
        tracker.init(frame, (30, 40, 40, 40), text="红色的球")
    for call, message in [
        (lambda: tracker.update(frame[:50]), "the first was"),
        (lambda: tracker.update(frame * 1j), "real numbers"),
        (lambda: tracker.init(frame, (500, 0, 9, 9)), "outside"),
        (lambda: tracker.init(frame, (1, 2, 3)), "a box must be"),
        (lambda: tracker.init(frame, (0, 0, 9, 9), wavelengths=[500]), "1 wavelengths for 3 bands"),
        (lambda: vlhtrack.Tracker("quick"), "mode"),
        (lambda: vlhtrack.open_sequence(scene_directory), "sim-plain-2"),
        (lambda: vlhtrack.score([None], []), "1 boxes"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    with pytest.raises(OSError, match="missing.mat"):
        vlhtrack.open_sequence(scene_directory / "missing.mat")
    assert not tracker.update(frame).lost
