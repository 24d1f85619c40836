"""Tests the layer's Python and image/flash, with no BitBake, no board and no disk."""

import base64
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from lib.ngari import capsule, checkout, keys

CHECKOUT = Path(__file__).resolve().parent.parent


class InAFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def write(self, name: str, content: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
        path.chmod(0o700)
        return path


class Layer(InAFolder):
    def keys(self, name: str, content: str) -> str:
        for file in keys.FILES:
            self.write(f"{name}/{file}", content)
        return str(self.folder / name)

    def test_only_a_full_folder_of_keys_outside_the_repository_is_taken(self) -> None:
        repository = str(self.folder / "repository")
        self.assertEqual(keys.faults("KEYS", self.keys("keys", "key"), repository), [])
        for folder, cause in [
            ("", "not set"),
            ("keys", "absolute"),
            (self.keys("repository/keys", "key"), "inside the repository"),
            (self.keys("empty", ""), "missing or empty"),
            (str(self.folder / "nowhere"), "missing or empty"),
        ]:
            self.assertIn(cause, keys.faults("KEYS", folder, repository)[0])

    def test_a_copy_of_the_release_keys_is_noticed(self) -> None:
        release = self.keys("release", "one")
        self.assertTrue(keys.share_a_keyring(release, self.keys("copy", "one")))
        self.assertFalse(keys.share_a_keyring(release, self.keys("development", "two")))
        self.assertFalse(keys.share_a_keyring(release, ""))

    def test_the_repositorys_version_and_users_can_be_read(self) -> None:
        self.assertTrue(checkout.is_release_number(checkout.version(str(CHECKOUT))))
        self.assertFalse(any(map(checkout.is_release_number, ["1.2", "1.02.3", "1.2.3-rc.1"])))
        self.assertIn("ngari-agent", checkout.users(f"{CHECKOUT}/systemd/sysusers.d/ngari.conf"))

    def test_a_sysusers_line_that_would_be_lost_is_refused(self) -> None:
        with self.assertRaises(ValueError):
            checkout.users(str(self.write("users.conf", "m ngari-agent video\n")))

    def test_each_certificate_is_listed_with_its_length_and_padding(self) -> None:
        body = base64.b64encode(b"\xab").decode()
        pem = f"-----BEGIN CERTIFICATE-----\n{body}\n-----END CERTIFICATE-----\n"
        include = self.folder / "trust.inc"
        capsule.write_trust(str(self.write("keyring.pem", pem * 2)), str(include))
        one = "0x00, 0x00, 0x00, 0x01, 0xAB, 0x00, 0x00, 0x00"
        self.assertEqual(include.read_text(), f"  {capsule.SETTING}|{{{one}, {one}}}\n")


class Flash(InAFolder):
    def setUp(self) -> None:
        super().setUp()
        self.ran = self.folder / "ran"
        for program in ("cpp", "dtc", "partprobe", "sgdisk", "udisksctl"):
            self.write(f"bin/{program}", "")

    def plug(self, port: str, product: str = "7523") -> None:
        for name, value in {"idVendor": "0955", "idProduct": product, "devnum": "5"}.items():
            self.write(f"sys/bus/usb/devices/{port}/{name}", f"{value}\n")

    def flash(
        self, typed: str, disk: str = "nvme0n1", emmc: bool = False, status: str = "SUCCESS"
    ) -> subprocess.CompletedProcess[str]:
        settings = f'ROOTFS_DEVICE="{disk}"\nNO_INTERNAL_STORAGE={int(not emmc)}\n'
        self.write("image/.env.initrd-flash", settings)
        tool = f'#!/bin/sh\necho "$@" >{self.ran}\necho "Final status: {status}"\n'
        self.write("image/initrd-flash", tool)
        subprocess.run(
            ["tar", "-cf", "a.tar.zst", "--zstd", "-C", "image", "."], cwd=self.folder, check=True
        )
        folder = str(self.folder)
        return subprocess.run(
            [CHECKOUT / "image/flash", "a.tar.zst"],
            cwd=folder,
            env={
                "NGARI_ROOT": folder,
                "TMPDIR": folder,
                "PATH": f"{folder}/bin:{os.environ['PATH']}",
            },
            input=typed,
            capture_output=True,
            text=True,
            check=False,
        )

    def assert_refused(self, done: subprocess.CompletedProcess[str], cause: str) -> None:
        self.assertEqual(done.returncode, 1)
        self.assertIn(cause, done.stderr)
        self.assertFalse(self.ran.exists())
        self.assertEqual(list(self.folder.glob("ngari-flash.*")), [])

    def test_only_the_disks_name_lets_it_erase(self) -> None:
        self.plug("1-2")
        for typed in ("", "\n", "yes\n", "nvme0n2\n"):
            self.assert_refused(self.flash(typed), "nothing was erased")
        self.assertEqual(self.flash("nvme0n1\n").returncode, 0)
        self.assertEqual(self.ran.read_text(), "--erase-nvme --usb-instance 1-2\n")

    def test_the_emmc_is_named_where_it_is_erased_too(self) -> None:
        self.plug("1-2")
        self.assertIn("eMMC", self.flash("", emmc=True).stdout)
        self.assertNotIn("eMMC", self.flash("").stdout)

    def test_it_takes_exactly_one_board_in_recovery_mode(self) -> None:
        self.plug("1-1", product="7020")
        self.assert_refused(self.flash("nvme0n1\n"), "no Jetson")
        self.plug("1-2")
        self.plug("1-3")
        self.assert_refused(self.flash("nvme0n1\n"), "several")

    def test_an_image_for_another_disk_is_refused(self) -> None:
        self.plug("1-2")
        self.assert_refused(self.flash("mmcblk0\n", disk="mmcblk0"), "mmcblk0")

    def test_a_failure_on_the_board_is_not_a_success(self) -> None:
        self.plug("1-2")
        done = self.flash("nvme0n1\n", status="FAILED")
        self.assertEqual(done.returncode, 1)
        self.assertIn("was not flashed", done.stderr)


if __name__ == "__main__":
    unittest.main()
