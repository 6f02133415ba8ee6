"""`skiff predict` with trained weights, against PaddleX's own pipelines."""

import cv2
import numpy as np
import paddlex
import pytest
import yaml
from PIL import Image

from harness.engine import EngineError

PHOTOS = ["000000087038.jpg", "11.jpg", "254.jpg", "word_1.jpg", "word_1.png"]


def paddlex_model(name, original, folder, change=lambda settings: None):
    """PaddleX wants its own names for the files, and the name of a model of the same kind."""
    for file in original.iterdir():
        if file.suffix in (".yml", ".yaml"):
            settings = yaml.safe_load(file.read_text()) | {"Global": {"model_name": name}}
            change(settings)
            (folder / "inference.yml").write_text(yaml.dump(settings))
        else:
            (folder / f"inference{file.suffix}").symlink_to(file)
    return paddlex.create_model(name, str(folder), device="cpu")


@pytest.fixture(scope="module")
def images(zoo, tmp_path_factory):
    """The zoo's photos as they are, and the middles of some, turned over."""
    folder = tmp_path_factory.mktemp("images")
    for name in PHOTOS[:3]:
        photo = Image.open(zoo / "images" / name)
        middle = photo.crop(
            (photo.width // 2, photo.height // 4, photo.width * 3 // 4, photo.height)
        )
        middle.save(folder / f"{name}.png")
        middle.rotate(180).save(folder / f"{name}.turned.png")
    return [str(path) for path in (*(zoo / "images" / n for n in PHOTOS), *folder.iterdir())]


def test_a_classifier(zoo, images, predict, tmp_path):
    model = zoo / "trained/pplcnet_x0_25_textline_ori"
    reference = paddlex_model("PP-LCNet_x0_25_textline_ori", model, tmp_path)
    seen = set()
    for image in images:
        (want,) = reference.predict(image)
        (got,) = predict(model, image)["classes"]
        assert [got["label"]] == want["label_names"]
        assert got["score"] == pytest.approx(want["scores"][0], abs=0.01)
        seen.add(got["label"])
    assert seen == {"0_degree", "180_degree"}


def test_a_detector(zoo, images, predict, tmp_path):
    model = zoo / "trained/ppyolo_tiny_coco"
    # It was trained for four classes, though its settings still list COCO's.
    labels = ["first", "second", "third", "fourth"]
    with pytest.raises(EngineError, match="has 4 classes, but there are labels for 80"):
        predict(model, images[0])
    reference = paddlex_model(
        "YOLOv3-MobileNetV3", model, tmp_path, lambda settings: settings.update(label_list=labels)
    )
    count = 0
    for image in images:
        (want,) = reference.predict(image, threshold=0.1)
        wanted = sorted(want["boxes"], key=lambda box: -box["score"])
        found = predict(tmp_path, image, "--min-score=0.1")["objects"]
        assert [one["label"] for one in found] == [one["label"] for one in wanted]
        for got, box in zip(found, wanted, strict=True):
            assert got["box"] == pytest.approx(box["coordinate"], abs=1)
        count += len(found)
    assert count >= 5


@pytest.mark.parametrize("as_paddlex", [False, True], ids=["deploy.yaml", "inference.yml"])
def test_a_segmenter(as_paddlex, zoo, images, predict, tmp_path):
    def as_paddleseg(settings):
        """PaddleSeg stretches an image to the target, where PaddleX keeps its proportions."""
        if not as_paddlex:
            settings["Deploy"]["transforms"][0] |= {"keep_ratio": False, "size_divisor": 1}

    model = zoo / "trained/pphumanseg_lite_portrait"
    reference = paddlex_model("PP-LiteSeg-T", model, tmp_path, as_paddleseg)
    # This model gives probabilities, where PaddleX's end with their argmax.
    reference._predictor.postprocessers = lambda maps, sources: [
        np.stack([cv2.resize(plane, source.shape[1::-1]) for plane in planes[0]]).argmax(0)
        for planes, source in zip(maps, sources, strict=True)
    ]
    people = 0
    for image in images:
        (want,) = reference.predict(image)
        mask = predict(tmp_path if as_paddlex else model, image)["mask"]
        got = np.repeat(*zip(*mask["runs"], strict=True)).reshape(mask["height"], mask["width"])
        assert (got == want["pred"]).mean() >= 0.995
        people += got.sum()
    assert people > 1000
