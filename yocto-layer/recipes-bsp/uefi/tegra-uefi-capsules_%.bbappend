# Capsules are signed with the key that signs updates, in place of EDK2's test key.
UEFI_CAPSULE_SIGNER_PRIVATE_CERT = "${WORKDIR}/capsule-signer.pem"
UEFI_CAPSULE_OTHER_PUBLIC_CERT = "${NGARI_KEYS}/keyring.pem"
UEFI_CAPSULE_TRUSTED_PUBLIC_CERT = "${NGARI_KEYS}/keyring.pem"

# EDK2's tool wants the key and its certificate in one file.
sign_uefi_capsules:prepend() {
    (umask 077 && cat ${NGARI_KEYS}/release.key ${NGARI_KEYS}/release.pem >${UEFI_CAPSULE_SIGNER_PRIVATE_CERT})
}

sign_uefi_capsules:append() {
    rm ${UEFI_CAPSULE_SIGNER_PRIVATE_CERT}
}

do_compile[file-checksums] += "${NGARI_KEYS}/release.pem:True"
