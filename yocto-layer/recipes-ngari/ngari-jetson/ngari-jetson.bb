SUMMARY = "What the node needs from a Jetson"
DESCRIPTION = "Its drivers, and the firmware TPM and nvbootctrl in order with the node's units."
LICENSE = "Apache-2.0 | MIT"
LIC_FILES_CHKSUM = "file://${COMMON_LICENSE_DIR}/MIT;md5=0835ade698e0bcf8506ecda2f7b4f302"

SRC_URI = "\
    file://boot-control.conf \
    file://supplicant.conf \
"

S = "${UNPACKDIR}"

COMPATIBLE_MACHINE = "(tegra234)"

do_install() {
    units=${D}${systemd_system_unitdir}
    install -D -m 0644 ${S}/boot-control.conf $units/setup-nv-boot-control.service.d/ngari.conf
    install -D -m 0644 ${S}/supplicant.conf $units/tee-supplicant.service.d/ngari.conf
}

PACKAGE_ARCH = "${MACHINE_ARCH}"

FILES:${PN} += "${systemd_system_unitdir}"

# The machine's own lists, without packagegroup-base, which would also build sound and radio tools.
RDEPENDS:${PN} += "\
    ${MACHINE_EXTRA_RDEPENDS} \
    kernel-module-tpm-ftpm-tee \
    optee-client \
    tegra-libraries-cuda \
    tegra-redundant-boot-base \
"
RRECOMMENDS:${PN} += "${MACHINE_EXTRA_RRECOMMENDS}"
