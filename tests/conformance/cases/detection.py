"""Anchors, box arithmetic, suppression and regions of interest."""

import numpy as np

from harness.dsl import PDMODEL, PIR, c_ops, case, given, legacy_case, legacy_op, paddle, rand

vision = paddle.vision.ops
VARIANCES = [0.1, 0.15, 0.2, 0.25]


def boxes(*shape, size=20, dtype="float32"):
    """Boxes that often overlap. Their sides and their corners' offsets go up to `size`."""
    random = np.random.default_rng(shape)
    corners, sides = random.uniform(0.01 * size, size, (2, *shape, 2))
    return given(np.concatenate([corners, corners + sides], -1), dtype)


def scores(*shape, dtype="float32"):
    return rand(*shape, low=0, high=1, dtype=dtype)


def counts(*numbers):
    return given(numbers, "int32")


def each(*slots):
    return dict.fromkeys(slots, 1)


def sum_by_image(op_type, **slots_and_attributes):
    """Shows the LoD of an op's first output."""
    rows = legacy_op(op_type, **slots_and_attributes)
    return rows, legacy_op("sequence_pool", X=rows, pooltype="SUM")


def yolo(name, channels=7, dtype="float32", conf_thresh=0.3, **attributes):
    x = rand(2, 3 * channels, 5, 7, low=-2, high=2, dtype=dtype).dynamic(0)
    sizes = given([[160, 300], [97, 64]], "int32").dynamic(0)
    classes = channels - (6 if attributes.get("iou_aware") else 5)
    anchors = [10, 13, 33, 23, 90, 120]
    case(
        f"yolo_box_{name}",
        vision.yolo_box,
        x,
        sizes,
        anchors,
        classes,
        conf_thresh,
        16,
        **attributes,
    )


yolo("clipped")
yolo("unclipped", clip_bbox=False)
yolo("scaled", scale_x_y=1.2)
yolo("iou_aware", iou_aware=True, iou_aware_factor=0.3)
yolo("many_classes", channels=42, conf_thresh=0.005)
yolo("nothing_confident", conf_thresh=0.99)
yolo("float64", dtype="float64")
legacy_case(
    "yolo_box_before_iou_aware",
    "yolo_box",
    X=rand(1, 6, 2, 2),
    ImgSize=given([[64, 48]], "int32"),
    anchors=[8, 9],
    class_num=1,
    iou_aware=None,
    iou_aware_factor=None,
    scale_x_y=None,
)

for name, attributes in {
    "squares": {},
    "ratios": {"aspect_ratios": [2.0, 1.0, 3.0], "max_sizes": [9.0, 20.0]},
    "flipped": {"aspect_ratios": [2.0, 0.5, 3.0], "flip": True, "clip": True},
    "max_second": {
        "aspect_ratios": [2.0],
        "max_sizes": [9.0, 20.0],
        "min_max_aspect_ratios_order": True,
    },
    "steps": {"steps": [7.0, 5.0], "offset": 0.25, "variance": VARIANCES},
    "one_step": {"steps": [7.0, 0.0]},
}.items():
    case(
        f"prior_box_{name}",
        vision.prior_box,
        rand(1, 2, 3, 5),
        rand(1, 3, 24, 30),
        [4.0, 11.0],
        **attributes,
    )

ANCHORS = {
    "anchor_sizes": [32.0, 50.0],
    "aspect_ratios": [0.5, 0.7, 2.0],
    "variances": VARIANCES,
    "stride": [16.0, 12.0],
    "offset": 0.25,
}
legacy_case(
    "anchor_generator",
    "anchor_generator",
    Input=rand(1, 2, 3, 5),
    results=each("Anchors", "Variances"),
    **ANCHORS,
)
case("anchor_generator_pir", c_ops.anchor_generator, rand(1, 2, 3, 5), *ANCHORS.values(), only=PIR)

for name, units in {"tensor": rand(5, 4, low=0.1, high=0.5), "list": VARIANCES}.items():
    for normalized in (True, False):
        suffix = f"{name}_{'normalized' if normalized else 'pixels'}"
        coder = (vision.box_coder, boxes(5), units)
        case(f"encode_{suffix}", *coder, boxes(3), "encode_center_size", normalized)
        case(f"decode_{suffix}", *coder, rand(3, 5, 4), "decode_center_size", normalized)
        case(f"decode_rows_{suffix}", *coder, rand(5, 3, 4), "decode_center_size", normalized, 1)
legacy_case("encode_without_units", "box_coder", PriorBox=boxes(5), TargetBox=boxes(3))

IMAGES = given([[30, 45, 1.5], [17, 9, 0.7]])
legacy_case(
    "box_clip", "box_clip", Input=rand(5, 4, low=-9, high=40).ragged([0, 2, 5]), ImInfo=IMAGES
)
legacy_case("box_clip_per_class", "box_clip", Input=boxes(5, 3).ragged([0, 4, 5]), ImInfo=IMAGES)
legacy_case("iou", "iou_similarity", X=boxes(9), Y=boxes(7))
legacy_case(
    "iou_pixels", "iou_similarity", X=boxes(9, size=3), Y=boxes(7, size=3), box_normalized=False
)
legacy_case("iou_without_area", "iou_similarity", X=given([[1, 1, 1, 1]]), Y=given([[1, 1, 1, 1]]))

NMS = {
    "score_threshold": 0.2,
    "nms_top_k": -1,
    "keep_top_k": -1,
    "nms_threshold": 0.3,
    "normalized": True,
    "nms_eta": 1.0,
    "background_label": -1,
}


def multiclass(name, bboxes, class_scores, rois_num=None, **changes):
    attributes = NMS | changes
    slots = {"BBoxes": bboxes, "Scores": class_scores} | ({"RoisNum": rois_num} if rois_num else {})
    legacy_case(
        f"nms3_{name}",
        "multiclass_nms3",
        results=each("Out", "Index", "NmsRoisNum"),
        **slots,
        **attributes,
    )
    case(
        f"nms3_{name}_pir",
        c_ops.multiclass_nms3,
        bboxes,
        class_scores,
        rois_num,
        *attributes.values(),
        only=PIR,
    )


for name, changes in {
    "all": {},
    "background": {"background_label": 1},
    "top_per_class": {"nms_top_k": 6},
    "top_per_image": {"keep_top_k": 5},
    "pixels": {"normalized": False},
    "adaptive": {"nms_threshold": 0.9, "nms_eta": 0.8},
    "empty": {"score_threshold": 2.0},
}.items():
    multiclass(name, boxes(2, 40, size=6), scores(2, 3, 40), **changes)
    multiclass(
        f"per_class_{name}", boxes(40, 3, size=6), scores(40, 3), counts(25, 0, 15), **changes
    )
TIES = given(np.random.default_rng(0).integers(4, size=(1, 3, 60)) / 4)
multiclass("ties", boxes(1, 60), TIES, score_threshold=0.25, nms_top_k=20, keep_top_k=17)
multiclass(
    "at_threshold", given([[[0, 0, 2, 2], [0, 0, 2, 1]]]), given([[[0.9, 0.8]]]), nms_threshold=0.5
)
multiclass("without_area", given(np.zeros((1, 3, 4))), given([[[0.9, 0.8, 0.7]]]))
multiclass("float64", boxes(1, 30, dtype="float64"), scores(1, 2, 30, dtype="float64"))
multiclass("large", boxes(2, 3000), scores(2, 20, 3000), nms_top_k=400, keep_top_k=100)

for op_type, slots in {"multiclass_nms": ["Out"], "multiclass_nms2": ["Out", "Index"]}.items():
    shared = {"BBoxes": boxes(2, 30), "Scores": scores(2, 3, 30)}
    ragged = {
        "BBoxes": boxes(30, 3).ragged([0, 12, 30]),
        "Scores": scores(30, 3).ragged([0, 12, 30]),
    }
    legacy_case(op_type, op_type, results=each(*slots), **shared, **NMS)
    legacy_case(f"{op_type}_ragged", op_type, results=each(*slots), **ragged, **NMS)
    legacy_case(
        f"{op_type}_empty",
        op_type,
        results=each(*slots),
        **shared,
        **NMS | {"score_threshold": 2.0},
    )
    case(f"{op_type}_lod", sum_by_image, op_type, only=PDMODEL, **shared, **NMS)

for name, changes in {
    "linear": {},
    "gaussian": {"use_gaussian": True, "gaussian_sigma": 1.5},
    "limits": {"nms_top_k": 9, "keep_top_k": 12, "background_label": -1},
    "pixels": {"normalized": False},
    "empty": {"post_threshold": 2.0},
}.items():
    attributes = {
        "score_threshold": 0.2,
        "post_threshold": 0.3,
        "nms_top_k": -1,
        "keep_top_k": -1,
    } | changes
    case(
        f"matrix_nms_{name}",
        vision.matrix_nms,
        boxes(2, 30),
        scores(2, 3, 30),
        return_index=True,
        **attributes,
    )

case("nms", vision.nms, boxes(150), 0.3)
case("nms_float64", vision.nms, boxes(20, dtype="float64"), 0.1)
case("nms_without_area", vision.nms, given(np.zeros((3, 4))), 0.3)

MAPS = rand(3, 4, 11, 13)
AWKWARD = given(
    [[-9, -7, 5, 4], [8, 6, 30, 25], [40, 40, 50, 50], [3, 3, 3.2, 3.1], [0, 0, 13, 11]]
)
for name, pool in {"roi_align": vision.roi_align, "roi_pool": vision.roi_pool}.items():
    case(name, pool, MAPS, boxes(7), counts(3, 0, 4), (3, 2), 0.4)
    case(f"{name}_awkward", pool, MAPS, AWKWARD, counts(1, 2, 2), 3)
    case(f"{name}_no_boxes", pool, MAPS, rand(0, 4).dynamic(0), counts(0, 0, 0), 2)
    legacy_case(
        f"{name}_ragged",
        name,
        X=MAPS,
        ROIs=boxes(7, size=6).ragged([0, 3, 4, 7]),
        pooled_height=2,
        pooled_width=3,
    )
DOUBLES = rand(1, 2, 9, 9, dtype="float64"), boxes(3, size=4, dtype="float64"), counts(3), 2
case("roi_align_float64", vision.roi_align, *DOUBLES)
case("roi_pool_float64", vision.roi_pool, *DOUBLES, only=PIR)
case("roi_align_samples", vision.roi_align, MAPS, boxes(7), counts(3, 0, 4), 3, 0.4, 2)
case("roi_align_unaligned", vision.roi_align, MAPS, AWKWARD, counts(1, 2, 2), 3, aligned=False)
legacy_case(
    "roi_align_before_aligned",
    "roi_align",
    X=MAPS,
    ROIs=AWKWARD,
    RoisNum=counts(1, 2, 2),
    aligned=None,
)
legacy_case(
    "roi_pool_positions",
    "roi_pool",
    X=MAPS,
    ROIs=AWKWARD,
    RoisNum=counts(1, 2, 2),
    pooled_height=2,
    results=each("Out", "Argmax"),
)

RPN = {
    "Scores": scores(2, 3, 4, 5),
    "BboxDeltas": rand(2, 12, 4, 5, low=-1, high=1),
    "ImShape": given([[30, 40], [25, 18]]),
    "Anchors": boxes(4, 5, 3),
    "Variances": rand(4, 5, 3, 4, low=0.2, high=1),
}
for name, attributes in {
    "all": {},
    "limits": {"pre_nms_top_n": 30, "post_nms_top_n": 8},
    "pixels": {"pixel_offset": True, "min_size": 5.0},
    "adaptive": {"nms_thresh": 0.9, "eta": 0.8},
    "unsuppressed": {"nms_thresh": 0.0, "post_nms_top_n": 3},
    "empty": {"min_size": 99.0},
}.items():
    case(
        f"proposals_{name}",
        vision.generate_proposals,
        *RPN.values(),
        return_rois_num=True,
        **attributes,
    )
legacy_case(
    "proposals_before_pixel_offset",
    "generate_proposals_v2",
    **RPN | {"BboxDeltas": rand(2, 12, 4, 5, low=-1, high=9)},
    pre_nms_topN=50,
    post_nms_topN=20,
    nms_thresh=0.7,
    min_size=0.0,
    eta=1.0,
    pixel_offset=None,
)

case(
    "fpn",
    vision.distribute_fpn_proposals,
    boxes(30, size=600),
    2,
    5,
    4,
    224,
    rois_num=counts(12, 18),
)
case("fpn_pixels", vision.distribute_fpn_proposals, boxes(30, size=9), 1, 3, 2, 4, True, counts(30))
case(
    "fpn_empty_levels",
    vision.distribute_fpn_proposals,
    boxes(4),
    2,
    5,
    4,
    224,
    rois_num=counts(1, 3),
)
legacy_case(
    "fpn_ragged",
    "distribute_fpn_proposals",
    FpnRois=boxes(9).ragged([0, 4, 9]),
    min_level=2,
    max_level=3,
    refer_level=3,
    refer_scale=10,
    results={"MultiFpnRois": 2, "RestoreIndex": 1, "MultiLevelRoIsNum": 2},
)


def proposals_v1(scores, deltas, info):
    anchors, variances = legacy_op(
        "anchor_generator",
        results={"Anchors": 1, "Variances": 1},
        Input=scores,
        anchor_sizes=[24.0],
        aspect_ratios=[0.5, 1.0, 2.0],
        stride=[16.0, 16.0],
        variances=[1.0] * 4,
    )
    slots = {"Scores": scores, "BboxDeltas": deltas, "ImInfo": info}
    return legacy_op(
        "generate_proposals",
        results={"RpnRois": 1, "RpnRoiProbs": 1, "RpnRoisNum": 1},
        Anchors=anchors,
        Variances=variances,
        pre_nms_topN=50,
        post_nms_topN=40,
        nms_thresh=0.7,
        min_size=12.0,
        eta=1.0,
        **slots,
    )


IMAGE_INFO = given([[80, 96, 1.5], [70, 90, 0.5]])
DELTAS = rand(2, 12, 5, 6, low=-1, high=1)
case("proposals_v1", proposals_v1, rand(2, 3, 5, 6), DELTAS, IMAGE_INFO, only=PDMODEL)
legacy_case(
    "collect",
    "collect_fpn_proposals",
    results={"FpnRois": 1, "RoisNum": 1},
    MultiLevelRois=[rand(7, 4), rand(5, 4)],
    MultiLevelScores=[rand(7, 1), rand(5, 1)],
    MultiLevelRoIsNum=[given([3, 4], "int32"), given([4, 1], "int32")],
    post_nms_topN=8,
)
for flat in (False, True):
    legacy_case(
        f"density_prior_box_{flat}",
        "density_prior_box",
        results={"Boxes": 1, "Variances": 1},
        Input=rand(1, 2, 3, 4),
        Image=rand(1, 3, 50, 70),
        densities=[3, 1],
        fixed_sizes=[16.0, 40.0],
        fixed_ratios=[1.0, 2.0],
        variances=[0.1, 0.1, 0.2, 0.2],
        step_w=0.0 if flat else 15.0,
        step_h=0.0 if flat else 17.0,
        offset=0.5,
        flatten_to_2d=flat,
    )
