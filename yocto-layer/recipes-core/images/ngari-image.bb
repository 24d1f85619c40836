SUMMARY = "The ngari box"
DESCRIPTION = "The production system: a read-only root with no password, no SSH and no login."

require ngari-image.inc

CONFLICT_DISTRO_FEATURES = "ngari-development"

# It looks at the finished root, so that no setting in local.conf opens a way in unnoticed.
forbid_logins() {
    if cut -d: -f2 ${IMAGE_ROOTFS}${sysconfdir}/passwd ${IMAGE_ROOTFS}${sysconfdir}/shadow | grep -qvE '^([*!]|x$)'; then
        bbfatal "An account can log in. Only ngari-dev-image may have one."
    fi
    for server in dropbear sshd; do
        if [ -e ${IMAGE_ROOTFS}${sbindir}/$server ] || [ -L ${IMAGE_ROOTFS}${sbindir}/$server ]; then
            bbfatal "$server is installed. Only ngari-dev-image may have an SSH server."
        fi
    done
    for unit in autovt@ console-getty debug-shell getty@ serial-getty@; do
        ln -sf /dev/null ${IMAGE_ROOTFS}${sysconfdir}/systemd/system/$unit.service
    done
}
IMAGE_PREPROCESS_COMMAND += "forbid_logins"
