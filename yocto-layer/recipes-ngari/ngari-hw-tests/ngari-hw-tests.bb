SUMMARY = "ngari's checks for real hardware"
DESCRIPTION = "One command that checks a box and writes a report, and the unit that resumes it."
LICENSE = "Apache-2.0 | MIT"
LIC_FILES_CHKSUM = "file://${COMMON_LICENSE_DIR}/MIT;md5=0835ade698e0bcf8506ecda2f7b4f302"

# nooelint: oelint.vars.fileextrapaths,oelint.vars.outofcontext The source lies outside the layer.
FILESEXTRAPATHS:prepend := "${NGARI_CHECKOUT}:"
SRC_URI = "file://hw-tests"

S = "${UNPACKDIR}/hw-tests"

inherit systemd

SYSTEMD_SERVICE:${PN} = "ngari-hw-tests.service"

do_install() {
    install -D -m 0755 -t ${D}${datadir}/${PN} ${S}/run
    install -D -m 0644 -t ${D}${datadir}/${PN}/hw_tests ${S}/hw_tests/*.py
    install -D -m 0644 -t ${D}${systemd_system_unitdir} ${S}/ngari-hw-tests.service
    install -d ${D}${sbindir}
    ln -sr ${D}${datadir}/${PN}/run ${D}${sbindir}/ngari-hw-tests
}

RDEPENDS:${PN} += "coreutils ngari python3-core python3-json tegra-nvpmodel-base"
