SUMMARY = "An ngari box whose node never starts"
DESCRIPTION = "The development system, broken on purpose, for the hardware test of a rollback."

require ngari-dev-image.inc

# It is only ever installed as an update.
IMAGE_FSTYPES = "ext4"

break_the_node() {
    unit=${IMAGE_ROOTFS}${systemd_system_unitdir}/ngari.service
    install -d $unit.d
    printf '[Service]\nExecStart=\nExecStart=${base_bindir}/false\n' >$unit.d/unhealthy.conf
}
IMAGE_PREPROCESS_COMMAND += "break_the_node"
