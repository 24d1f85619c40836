SUMMARY = "The models that read photos and scans"
DESCRIPTION = "PaddleOCR's PP-OCRv6 small: one model finds text, and the other reads it."
HOMEPAGE = "https://huggingface.co/PaddlePaddle"
LICENSE = "Apache-2.0"
LIC_FILES_CHKSUM = "file://${COMMON_LICENSE_DIR}/Apache-2.0;md5=89aea4e17d99a7cacdbeed46a0096b10"

DETECTION = "${HOMEPAGE}/PP-OCRv6_small_det_onnx/resolve/28fe5895c24fd108c19eb3e8479f4ab385fbfc62"
RECOGNITION = "${HOMEPAGE}/PP-OCRv6_small_rec_onnx/resolve/b8f84f0b80c529de40b4fbb3544b84fa7233a513"
SRC_URI = "\
    ${DETECTION}/inference.onnx;name=detection;downloadfilename=${BP}-detection.onnx \
    ${RECOGNITION}/inference.onnx;name=recognition;downloadfilename=${BP}-recognition.onnx \
    ${RECOGNITION}/inference.yml;name=characters;downloadfilename=${BP}-recognition.yml \
"
SRC_URI[detection.sha256sum] = "d73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e"
SRC_URI[recognition.sha256sum] = "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634"
SRC_URI[characters.sha256sum] = "ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1"

S = "${UNPACKDIR}"

inherit allarch

do_install() {
    for name in detection.onnx recognition.onnx recognition.yml; do
        install -D -m 0644 ${S}/${BP}-$name ${D}${datadir}/ngari/ocr/$name
    done
}

FILES:${PN} += "${datadir}/ngari/ocr"
