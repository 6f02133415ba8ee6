"""The zoo models that can be timed, and the input that each is timed on."""

from dataclasses import dataclass

from harness.zoo import Shape


@dataclass(frozen=True)
class Workload:
    input_name: str
    shape: Shape
    # A zoo sample to tile. A trained detector answers zero to anything but text, and two engines'
    # zeros say nothing about whether they agree.
    sample: str | None = None


WORKLOADS = {
    "ppocrv3_det_ch": Workload("x", (1, 3, 640, 640), sample="receipt"),
    "ppocrv4_mobile_det": Workload("x", (1, 3, 640, 640)),
    "ppocrv4_mobile_rec": Workload("x", (1, 3, 48, 320)),
    "ppocr_v2.0_det": Workload("x", (1, 3, 640, 640), sample="receipt"),
    "ppocr_v2.0_rec_en_number": Workload("x", (1, 3, 32, 320), sample="word"),
    "mobilenetv2": Workload("inputs", (1, 3, 224, 224)),
    "resnet50": Workload("inputs", (1, 3, 224, 224)),
}
DEFAULT_MODELS = ["ppocrv3_det_ch", "ppocrv4_mobile_rec"]
