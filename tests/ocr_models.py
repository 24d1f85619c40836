"""Lays out the OCR models for the tests, from the copy in RapidOCR's wheel.

Usage: ocr_models.py WHEEL FOLDER

A node gets its makers' own files, by `packaging/fetch-ocr-models`. This copy keeps its list of
characters inside the model, so the list is written out in the form that the makers give it.
"""

import json
import sys
import zipfile
from pathlib import Path

# The key of an ONNX metadata entry, and the tag of its value, in protobuf's encoding.
CHARACTERS = b"\x0a\x09character\x12"


def characters(model: bytes) -> list[str]:
    at = model.rindex(CHARACTERS) + len(CHARACTERS)
    length = 0
    for size, byte in enumerate(model[at : at + 5], start=1):
        length |= (byte & 0x7F) << (7 * (size - 1))
        if byte < 0x80:
            break
    return model[at + size : at + size + length].decode().split("\n")


def main(wheel: Path, folder: Path) -> None:
    with zipfile.ZipFile(wheel) as files:
        detection = files.read("rapidocr/models/PP-OCRv6_det_small.onnx")
        recognition = files.read("rapidocr/models/PP-OCRv6_rec_small.onnx")
    description = {"PostProcess": {"character_dict": characters(recognition)}}
    (folder / "detection.onnx").write_bytes(detection)
    (folder / "recognition.onnx").write_bytes(recognition)
    (folder / "recognition.yml").write_text(json.dumps(description, ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
