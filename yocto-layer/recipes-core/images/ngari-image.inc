# What every image holds.
LICENSE = "Apache-2.0 | MIT"

inherit core-image features_check

IMAGE_FEATURES += "read-only-rootfs"
IMAGE_INSTALL = "${CORE_IMAGE_EXTRA_INSTALL} ngari packagegroup-core-boot"
IMAGE_LINGUAS = ""

# The box confirms a slot itself, once the node is healthy.
PACKAGE_EXCLUDE += "rauc-mark-good tegra-redundant-boot"

IMAGE_FSTYPES += "ext4"
# meta-tegra would pad the file system to the whole slot, and each update would write all of it.
IMAGE_ROOTFS_SIZE = "65536"
IMAGE_ROOTFS_MAXSIZE = "${@int(d.getVar('ROOTFSPART_SIZE')) // 1024}"
