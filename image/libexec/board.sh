# What the box's scripts share.
# shellcheck shell=sh disable=SC1091,SC2034

set -eu
PATH=$PATH:/usr/sbin:/sbin
# Only tests name another root.
root=${NGARI_ROOT:-}
set -a
. "$root/etc/ngari/board.conf"
set +a

labels=/dev/disk/by-partlabel
resetting=/persist/factory-reset

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# The partition table is written last, so a power cut leaves a whole partition or none.
add_partition() {
    name=$1
    shift
    udevadm wait --timeout=60 "$NGARI_DISK" || fail "there is no disk at $NGARI_DISK"
    if ! sfdisk --dump "$NGARI_DISK" 2>/dev/null | grep -q "name=\"ngari-$name\""; then
        systemd-repart --dry-run=no --empty=allow --seed=random --discard=no --pretty=no \
            --definitions="/usr/share/ngari/partitions/$name" "$@" "$NGARI_DISK"
    fi
    udevadm wait --timeout=60 "$labels/ngari-$name"
}

mount_checked() {
    # 1 means that it has mended something.
    e2fsck -p "$1" || [ $? -eq 1 ]
    mount -t ext4 -o nodev,noexec,nosuid,noatime "$1" "$2"
}

finish_reset() {
    if data=$(readlink -e "$labels/ngari-data"); then
        cryptsetup erase --batch-mode "$data"
        sfdisk --quiet --no-reread --no-tell-kernel --delete "$NGARI_DISK" \
            "$(cat "/sys/class/block/${data##*/}/partition")"
    fi
    rm "$resetting"
    systemctl reboot
}

# A recovery code, however it was typed, as the data partition's passphrase.
passphrase() {
    LC_ALL=C tr -cd '[:alnum:]' | tr '[:lower:]' '[:upper:]' | tr OIL 011
}
