# By default the firmware takes capsules signed with EDK2's test key, which is public.
FILESEXTRAPATHS:prepend := "${THISDIR}/files:"
SRC_URI += "file://capsule-trust.cfg"

python write_capsule_trust() {
    ngari.capsule.write_trust(d.expand("${NGARI_KEYS}/keyring.pem"), d.expand("${S_EDK2_NVIDIA}/Platform/NVIDIA/CapsuleTrust.inc"))
}
do_configure[prefuncs] += "write_capsule_trust"
do_configure[file-checksums] += "${NGARI_KEYS}/keyring.pem:True"
