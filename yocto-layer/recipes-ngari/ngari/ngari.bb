SUMMARY = "The ngari node"
DESCRIPTION = "The node's programs, with the units, rules and scripts that make a box of it."
# The crates that are linked in have licences of their own.
LICENSE = "Apache-2.0 | MIT"
LIC_FILES_CHKSUM = "\
    file://LICENSE-APACHE;md5=3b83ef96387f14655fc854ddc3c6bd57 \
    file://LICENSE-MIT;md5=e9ea9e4a07cb2537ad42561d36c6401c \
"

PV = "${NGARI_VERSION}"

# nooelint: oelint.vars.fileextrapaths,oelint.vars.outofcontext The source lies outside the layer.
FILESEXTRAPATHS:prepend := "${NGARI_CHECKOUT}:"
SRC_URI = "\
    file://Cargo.lock;subdir=checkout \
    file://Cargo.toml;subdir=checkout \
    file://LICENSE-APACHE;subdir=checkout \
    file://LICENSE-MIT;subdir=checkout \
    file://image;subdir=checkout \
    file://systemd;subdir=checkout \
    file://udev;subdir=checkout \
"
require ngari-crates.inc

S = "${UNPACKDIR}/checkout"

inherit cargo useradd

CARGO_BUILD_FLAGS += "--package ngari --package ngari-programs"
# gemm does not build without it. Yocto's target is not the one that .cargo/config.toml names.
RUSTFLAGS:append:aarch64 = " -C target-feature=+fp16"

# The root is read-only, so systemd-sysusers cannot add the users at boot.
NGARI_SYSUSERS = "${NGARI_CHECKOUT}/systemd/sysusers.d/ngari.conf"
USERADD_PACKAGES = "${PN}"
GROUPADD_PARAM:${PN} := "${@ngari.checkout.groupadd(d.getVar('NGARI_SYSUSERS'))}"
USERADD_PARAM:${PN} := "${@ngari.checkout.useradd(d.getVar('NGARI_SYSUSERS'))}"

# nooelint: oelint.task.noanonpython Only Python can have the recipe parsed again when that file changes.
python () {
    bb.parse.mark_dependency(d, d.getVar("NGARI_SYSUSERS"))
}

do_install:append() {
    ${S}/image/install ${D} ${NGARI_COMPATIBLE} ${NGARI_VERSION}
    mv ${D}${bindir}/ngari-* ${D}${libexecdir}/ngari/
}

# RAUC's configuration names the machine.
PACKAGE_ARCH = "${MACHINE_ARCH}"

FILES:${PN} += "/data /persist ${nonarch_libdir}/sysusers.d ${systemd_unitdir}"

# The scripts need coreutils: this BusyBox has no sha256sum, head -c or dd conv=.
# Jobs run Python for run_code, Poppler for scans, and Tesseract for what the OCR models cannot open.
RDEPENDS:${PN} += "\
    ca-certificates \
    coreutils \
    cryptsetup \
    dbus \
    e2fsprogs \
    e2fsprogs-e2fsck \
    e2fsprogs-mke2fs \
    ngari-jetson \
    ngari-keyring \
    ngari-ocr-models \
    poppler \
    python3-core \
    python3-datetime \
    python3-json \
    python3-math \
    python3-numbers \
    python3-statistics \
    rauc \
    rauc-service \
    systemd \
    systemd-crypt \
    systemd-extra-utils \
    systemd-networkd \
    tesseract \
    tesseract-lang-eng \
    tesseract-lang-osd \
    util-linux-mountpoint \
    util-linux-sfdisk \
"
