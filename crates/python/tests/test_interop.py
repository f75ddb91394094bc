"""Other tools read the label formats and run the tracker. `./run installs` installs them."""

import csv

import datumaro
import motmetrics
import numpy as np
import pytest
from got10k.experiments import ExperimentGOT10k
from PIL import Image
from pycocotools.coco import COCO

from vlhtrack.got10k import Got10kTracker

MARKUP = '<b>a "toy" & more</b>'


@pytest.fixture(scope="module")
def exports(run_cli, scene_directory, tmp_path_factory):
    """The path of each export without its suffix, and the CSV's boxes by frame and target."""
    directory, path = tmp_path_factory.mktemp("exports"), scene_directory / "HSI-VIS/sim-plain-0"
    first_box = (path / "groundtruth_rect.txt").read_text().splitlines()[0]
    targets = ["--box", first_box, "--text", MARKUP, "--box", "5,5,30,20", "--text", "a patch"]
    run_cli("track", path, *targets, "--format", "csv,mot,coco,yolo,cvat,masks", "--out", directory)
    rows = csv.DictReader((directory / "sim-plain-0.csv").read_text().splitlines())
    boxes = {
        (int(row["frame"]), int(row["target"])): [float(row[key]) for key in ("x", "y", "width", "height")]
        for row in rows
        if row["lost"] == "0"
    }
    assert len(boxes) >= 5
    return str(directory / "sim-plain-0"), boxes


def assert_same_boxes(actual, expected):
    assert sorted(actual) == sorted(expected)
    np.testing.assert_allclose([actual[key] for key in expected], list(expected.values()), atol=0.02)


def test_motmetrics_reads_mot(exports):
    stem, expected = exports
    table = motmetrics.io.loadtxt(f"{stem}.mot")[["X", "Y", "Width", "Height"]]
    assert_same_boxes({key: list(row) for key, row in table.iterrows()}, expected)


def test_pycocotools_reads_coco_with_its_masks(exports):
    stem, expected = exports
    coco = COCO(f"{stem}-coco.json")
    annotations = {(item["image_id"], item["attributes"]["track_id"]): item for item in coco.anns.values()}
    assert_same_boxes({key: item["bbox"] for key, item in annotations.items()}, expected)
    assert coco.cats[1]["name"] == MARKUP
    for frame in range(1, 5):
        mask = np.asarray(Image.open(f"{stem}-masks/target-1/{frame:04}.png")) > 0
        assert mask.sum() == annotations[frame, 1]["area"] > 0
        np.testing.assert_array_equal(coco.annToMask(annotations[frame, 1]), mask)


@pytest.mark.parametrize(("suffix", "format_name", "first_number"), [("-cvat.xml", "cvat", 0), ("-yolo", "yolo", 1)])
def test_datumaro_reads_cvat_and_yolo(exports, suffix, format_name, first_number):
    stem, expected = exports
    dataset = datumaro.Dataset.import_from(stem + suffix, format_name)
    names = [label.name for label in dataset.categories()[datumaro.AnnotationType.label]]
    actual = {
        (int(item.id[-4:]) + 1 - first_number, 1 + (names[box.label] != MARKUP)): box.get_bbox()
        for item in dataset
        for box in item.annotations
        if not box.attributes.get("outside")
    }
    assert_same_boxes(actual, expected)


def test_got10k_gets_the_boxes_of_the_command_line(run_cli, tmp_path):
    names = ["a", "b", "c"]
    for speed, name in enumerate(names, 2):
        directory = tmp_path / "data/val" / name
        directory.mkdir(parents=True)
        y, x = np.mgrid[:120, :160]
        for index in range(5):
            is_disc = np.hypot(x - 50 - speed * index, y - 60)[..., None] < 20
            pixels = np.where(is_disc, [220, 30, 30], np.stack([x % 16 * 4, 100 + y % 8 * 4, x // 4], 2))
            Image.fromarray(pixels.astype(np.uint8)).save(directory / f"{index + 1:08}.jpg")
        (directory / "groundtruth.txt").write_text("".join(f"{30 + speed * index},40,40,40\n" for index in range(5)))
    (tmp_path / "data/val/list.txt").write_text("\n".join(names))
    experiment = ExperimentGOT10k(tmp_path / "data", "val", tmp_path / "results", tmp_path / "reports")
    experiment.run(Got10kTracker())
    for name in names:
        expected = np.loadtxt(run_cli("track", tmp_path / "data/val" / name, "--out", "-").splitlines(), delimiter=",")
        actual = np.loadtxt(tmp_path / f"results/GOT-10k/VLHTrack/{name}/{name}_001.txt", delimiter=",")
        np.testing.assert_allclose(actual, expected, atol=0.006)
