SUMMARY = "An ngari update that must roll back"
DESCRIPTION = "ngari-unhealthy-image as a signed RAUC bundle."

require ngari-bundle.inc

RAUC_SLOT_rootfs = "ngari-unhealthy-image"
