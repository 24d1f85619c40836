# The TPM's state must outlive the root, and cannot be on the partition that the TPM unlocks.
OPTEE_FS_PARENT_PATH = "/persist/tee"
