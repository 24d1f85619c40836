SUMMARY = "The certificate that updates must be signed under"
DESCRIPTION = "RAUC's keyring, taken from the builder's folder of keys."
LICENSE = "Apache-2.0 | MIT"
LIC_FILES_CHKSUM = "file://${COMMON_LICENSE_DIR}/MIT;md5=0835ade698e0bcf8506ecda2f7b4f302"

# nooelint: oelint.vars.fileextrapaths,oelint.vars.outofcontext The source lies outside the layer.
FILESEXTRAPATHS:prepend := "${NGARI_KEYS}:"
SRC_URI = "file://keyring.pem"

S = "${UNPACKDIR}"

inherit allarch

do_install() {
    install -D -m 0644 ${S}/keyring.pem ${D}${sysconfdir}/rauc/keyring.pem
}
