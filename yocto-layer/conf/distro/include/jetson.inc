# How both boards are laid out and booted.

# The AGX Orin would otherwise boot from its eMMC.
TNSPEC_BOOTDEV = "nvme0n1p1"

# Slots APP and APP_b, of 4 GiB each. No update can change this.
USE_REDUNDANT_FLASH_LAYOUT_DEFAULT = "1"
ROOTFSPART_SIZE = "4294967296"

OPTEE_ENABLE_FTPM = "1"

# This package is nv_update_verifier, which confirms any boot, healthy or not.
MACHINE_EXTRA_RDEPENDS:remove = "tegra-redundant-boot"

# Without this the initramfs mounts the root writable.
KERNEL_ARGS:append = " ro"
# The firmware goes back to the other slot only if a broken one restarts.
KERNEL_ARGS:append = " panic=10 systemd.crash_action=reboot"
# The TPM's state is on /persist. Nothing may load its driver, or wait for it, before that is mounted.
KERNEL_ARGS:append = " modprobe.blacklist=tpm_ftpm_tee systemd.tpm2_wait=0"
