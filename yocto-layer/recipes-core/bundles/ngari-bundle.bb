SUMMARY = "An ngari update"
DESCRIPTION = "ngari-image as a signed RAUC bundle."

require ngari-bundle.inc

RAUC_SLOT_rootfs = "ngari-image"
