SUMMARY = "An ngari update, for development"
DESCRIPTION = "ngari-dev-image as a signed RAUC bundle."

require ngari-bundle.inc

RAUC_SLOT_rootfs = "ngari-dev-image"
