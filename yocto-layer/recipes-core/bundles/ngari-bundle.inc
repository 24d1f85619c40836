# An update, in the form that image/make-bundle also makes.
LICENSE = "Apache-2.0 | MIT"

inherit bundle

# Its only content is the image.
SRC_URI = ""

RAUC_BUNDLE_COMPATIBLE = "${NGARI_COMPATIBLE}"
RAUC_BUNDLE_VERSION = "${NGARI_VERSION}"
RAUC_BUNDLE_FORMAT = "verity"
RAUC_BUNDLE_SLOTS = "rootfs"
RAUC_IMAGE_FSTYPE = "ext4"

RAUC_CERT_FILE = "${NGARI_KEYS}/release.pem"
RAUC_KEY_FILE = "${NGARI_KEYS}/release.key"

BUNDLE_ARGS += "--mksquashfs-args='-comp zstd'"
# The build fails if the image that it holds would refuse the signature.
BUNDLE_ARGS += "--signing-keyring=${NGARI_KEYS}/keyring.pem --confopt=keyring:check-purpose=codesign"
