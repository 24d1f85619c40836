# On a root that does not mount, this script opens a root shell and waits. A panic restarts the
# board instead, and the firmware counts the boot as failed.
do_install:append() {
    sed -i 's/|| exec sh$/|| exit 1/' ${D}/init
    if sed 1d ${D}/init | grep -qw sh; then
        bbfatal "The initramfs can still open a shell."
    fi
}
