# Stops a build that has no keys or no usable version, before it has spent hours.

addhandler ngari_sanity
ngari_sanity[eventmask] = "bb.event.SanityCheck"
python ngari_sanity() {
    faults = ngari.keys.faults(d.getVar("NGARI_KEYS_VARIABLE"), d.getVar("NGARI_KEYS"), d.getVar("NGARI_CHECKOUT"))
    if ngari.keys.share_a_keyring(d.getVar("NGARI_RELEASE_KEYS"), d.getVar("NGARI_DEVELOPMENT_KEYS")):
        faults.append("The development keys are the release keys, so production boxes would accept a root shell. Make a second set.")
    if not ngari.checkout.is_release_number(d.getVar("NGARI_VERSION")):
        faults.append(d.expand("NGARI_VERSION is '${NGARI_VERSION}', and must be three numbers, such as 1.2.3."))
    if faults:
        bb.fatal("\n".join(faults))
}

# BitBake would not notice by itself that the default version has changed.
addhandler ngari_watch_version
ngari_watch_version[eventmask] = "bb.event.ConfigParsed"
python ngari_watch_version() {
    bb.parse.mark_dependency(d, d.expand("${NGARI_CHECKOUT}/Cargo.toml"))
}
