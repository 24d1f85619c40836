FILESEXTRAPATHS:prepend := "${THISDIR}/files:"

NGARI_FRAGMENTS = "devices.cfg sandbox.cfg storage.cfg"
SRC_URI += "${@' '.join('file://' + name for name in d.getVar('NGARI_FRAGMENTS').split())}"

# Kconfig drops an option whose dependencies are unmet, and Yocto only warns.
require_fragments() {
    lost=$(cd ${UNPACKDIR} && grep -h '^CONFIG_' ${NGARI_FRAGMENTS} | grep -vxFf ${B}/.config || true)
    if [ -n "$lost" ]; then
        bbfatal "The kernel did not take: $lost"
    fi
}
do_configure[postfuncs] += "require_fragments"
