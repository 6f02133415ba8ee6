"""RapidOCR's own pipeline, on the models of ocr_models.py."""

import os
import sys
from pathlib import Path

from harness.ocr_models import DICTIONARY, Line
from harness.wheels import in_wheel

ENGINES = ["onnxruntime", "openvino"]


class RapidOcr:
    def __init__(self, engine: str, batch: int) -> None:
        """`batch` is how many lines it recognises at once, padded to the widest."""
        # Both engines would report usage over the network.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        sys.modules.update(dict.fromkeys(["openvino.tools", "openvino_telemetry"]))  # type: ignore[arg-type]
        import rapidocr

        settings = {
            "Global.log_level": "error",
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
            # As the detector was trained, and as PaddleOCR has them.
            "Det.mean": [0.485, 0.456, 0.406],
            "Det.std": [0.229, 0.224, 0.225],
            "Rec.rec_keys_path": str(DICTIONARY),
            "Rec.rec_batch_num": batch,
        }
        files = {"Det": "PP-OCRv4_det", "Rec": "PP-OCRv4_rec", "Cls": "ppocr_mobile_v2.0_cls"}
        for stage, name in files.items():
            path = in_wheel("rapidocr_onnxruntime", f"models/ch_{name}_infer.onnx")
            settings[f"{stage}.model_path"] = str(path)
            settings[f"{stage}.engine_type"] = rapidocr.EngineType(engine)
            settings[f"{stage}.ocr_version"] = rapidocr.OCRVersion.PPOCRV4
            settings[f"{stage}.model_type"] = rapidocr.ModelType.MOBILE
        self._pipeline = rapidocr.RapidOCR(params=settings)

    def read(self, image: Path) -> list[Line]:
        result = self._pipeline(image)
        if getattr(result, "txts", None) is None:
            return []
        return [
            {"text": text, "confidence": score, "corners": box.tolist()}
            for text, score, box in zip(result.txts, result.scores, result.boxes, strict=True)
        ]
