"""Builds the virtual appliance: the arm64 binary, a Debian root around it, disks and bundles."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[1]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", REPOSITORY / "target")).resolve()
WORK = TARGET / "appliance"
DEBIAN = WORK / "debian"
KERNEL = WORK / "kernel"
KEYS = WORK / "keys"

BOARD = "ngari-virtual"
MIB = 1 << 20
ROOT_MIB = 448
# What the two slots leave of the disk, which the first boot takes.
FREE_MIB = 3584
# Where the first partition starts. Its first byte names the slot to boot.
FIRMWARE_AT = MIB

PACKAGES = """
    base-files base-passwd coreutils dash findutils grep sed util-linux mount fdisk e2fsprogs kmod
    linux-image-cloud-arm64 systemd systemd-sysv systemd-cryptsetup systemd-repart cryptsetup-bin
    libtss2-esys-3.0.2-0t64 libtss2-rc0t64 libtss2-tcti-device0t64 udev dmsetup dbus rauc-service
""".split()
MODULES = """
    virtio_pci virtio_blk virtio_console virtio_net virtio_rng gpio-pl061 tpm_tis loop squashfs
    dm-crypt dm-verity xts aes-ce-blk sha2-ce vfat nls_cp437 nls_ascii autofs4 algif_skcipher
""".split()
# Each byte of the root is hashed, unpacked and written under emulation, in every update.
UNUSED = """
    boot usr/share/doc usr/share/man usr/share/info usr/share/locale usr/share/perl* var/*/apt
    usr/share/bash-completion usr/share/zsh usr/lib/linux-image* usr/lib/udev/hwdb.d usr/bin/perl*
    usr/lib/*/gconv usr/lib/*/perl* usr/lib/systemd/catalog usr/lib/klibc
    usr/lib/systemd/system-generators usr/lib/udev/rules.d/60-tpm-udev.rules
""".split()
# Of Debian's own units, only these start by themselves. Each program takes a second to start.
STARTED = """
    dbus.socket kmod-static-nodes.service systemd-journald.service systemd-journald.socket
    systemd-journald-dev-log.socket systemd-modules-load.service systemd-udev-trigger.service
    systemd-tmpfiles-setup-dev-early.service systemd-tmpfiles-setup.service systemd-udevd.service
    systemd-udevd-control.socket systemd-udevd-kernel.socket tmp.mount
""".split()


def run(*words: str | Path, feed: str | None = None, env: Mapping[str, str] | None = None) -> str:
    variables = {**os.environ, **(env or {})}
    done = subprocess.run(
        words, check=False, input=feed, env=variables, capture_output=True, text=True
    )
    if done.returncode != 0:
        raise RuntimeError(f"{words[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def programs() -> Path:
    """Builds them, and returns their folder."""
    rust, triple = TARGET / "test-tools/rust-arm64/bin", "aarch64-unknown-linux-gnu"
    variables = {
        "RUSTC": str(rust / "rustc"),
        "CARGO_TARGET_DIR": str(WORK / "cargo"),
        "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER": "aarch64-linux-gnu-gcc",
    }
    options = ["--locked", "--profile", "emulated", "--target", triple]
    options += ["--package", "ngari", "--package", "ngari-programs"]
    command = [str(rust / "cargo"), "build", *options]
    subprocess.run(command, cwd=REPOSITORY, env=os.environ | variables, check=True)
    return WORK / "cargo" / triple / "emulated"


def prepare() -> None:
    """Fetches Debian and makes the keys, unless that has been done."""
    WORK.mkdir(parents=True, exist_ok=True)
    if not KEYS.exists():
        run(REPOSITORY / "image/make-keys", KEYS, "Virtual appliance")
    if KERNEL.exists():
        return
    shutil.rmtree(DEBIAN, ignore_errors=True)
    options = ["--variant=extract", "--arch=arm64", '--aptopt=Acquire::Check-Valid-Until "false"']
    run("mmdebstrap", *options, f"--include={','.join(PACKAGES)}", "trixie", DEBIAN)
    release = next(DEBIAN.glob("usr/lib/modules/*")).name
    run("depmod", "-b", DEBIAN, release)
    needed = run("modprobe", "-d", DEBIAN, "-S", release, "--show-depends", "--all", *MODULES)
    for module in DEBIAN.glob("usr/lib/modules/**/*.ko*"):
        if f"/{module.name}" not in needed:
            module.unlink()
    run("depmod", "-b", DEBIAN, release)
    for name in ("passwd", "group"):
        shutil.copy(DEBIAN / f"usr/share/base-passwd/{name}.master", DEBIAN / "etc" / name)
    (DEBIAN / "etc/machine-id").touch()
    shutil.copy(DEBIAN / f"boot/vmlinuz-{release}", KERNEL)


def trim(tree: Path) -> None:
    run("rm", "-rf", *(path for pattern in UNUSED for path in tree.glob(pattern)))
    for link in tree.glob("usr/lib/systemd/system/*.target.wants/*"):
        if link.name not in STARTED:
            link.unlink()
    # The host's systemd may be too old for this mark, which locks an account.
    for users in tree.glob("usr/lib/sysusers.d/*"):
        users.write_text(users.read_text().replace("\nu! ", "\nu "))


def root(image: Path, version: str, extra: Mapping[str, str] | None = None) -> Path:
    """A root file system. `extra` has more files, by their paths."""
    tree = WORK / "root"
    shutil.rmtree(tree, ignore_errors=True)
    run("cp", "-a", DEBIAN, tree)
    trim(tree)
    run(REPOSITORY / "image/install", tree, BOARD, version)
    run(REPOSITORY / "packaging/install-programs", programs(), tree)
    shutil.copy(KEYS / "keyring.pem", tree / "etc/rauc")
    shutil.copytree(HERE / "overlay", tree, dirs_exist_ok=True)
    for name, text in (extra or {}).items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_text(text)
    run("chmod", "-R", "go+rX", tree / "etc", tree / "usr")
    run("systemd-sysusers", "--root", tree)
    for unit in ("var.mount", "host-shell.service", "systemd-networkd.service"):
        run("systemctl", "--root", tree, "add-wants", "multi-user.target", unit)
    image.unlink(missing_ok=True)
    run(
        "mke2fs", "-q", "-t", "ext4", "-O", "^has_journal", "-m0", "-d", tree, image, f"{ROOT_MIB}M"
    )
    return image


def flash(disk: Path, image: Path) -> None:
    """As a Jetson is flashed: two slots, and the rest of the disk left free."""
    disk.unlink(missing_ok=True)
    run("truncate", f"--size={2 * ROOT_MIB + FREE_MIB}M", disk)
    slots = "".join(f"size={ROOT_MIB}MiB, name={name}\n" for name in ("APP", "APP_b"))
    run("sfdisk", disk, feed=f"label: gpt\nstart=1MiB, size=1MiB, name=firmware\n{slots}")
    with disk.open("r+b") as file:
        file.seek(FIRMWARE_AT)
        file.write(b"A".ljust(MIB, b"\0") + image.read_bytes())


def bundle(image: Path, version: str, board: str = BOARD, keys: Path = KEYS) -> bytes:
    out = WORK / "bundle.raucb"
    out.unlink(missing_ok=True)
    quick = {"NGARI_SQUASHFS": "-comp zstd -Xcompression-level 3"}
    run(REPOSITORY / "image/make-bundle", image, board, version, keys, out, env=quick)
    return out.read_bytes()


def stick(image: Path, label: str, files: Mapping[str, bytes]) -> Path:
    image.unlink(missing_ok=True)
    kibibytes = sum(map(len, files.values())) // 1000 + 16384
    run("mkfs.vfat", "-n", label, "-C", image, str(kibibytes))
    for name, content in files.items():
        subprocess.run(["mcopy", "-i", image, "-", f"::{name}"], input=content, check=True)
    return image
