//! The models that this release was tested with.

pub struct Known {
    pub repository: &'static str,
    /// The commit that is downloaded, whatever has followed it.
    pub revision: &'static str,
    pub sha256: &'static str,
}

/// The first is the default model, and the last the default embedder.
pub const KNOWN: [Known; 4] = [
    Known {
        repository: "HuggingFaceTB/SmolLM2-1.7B-Instruct",
        revision: "31b70e2e869a7173562077fd711b654946d38674",
        sha256: "95452e0463c4d086635a8d0ac73872b7167b44e6c1789aad990208b101047c39",
    },
    Known {
        repository: "HuggingFaceTB/SmolLM2-360M-Instruct",
        revision: "a10cc1512eabd3dde888204e902eca88bddb4951",
        sha256: "48fb1ff73b09139e708b6042305a023ecc318cd35f180fdbf6a49cfee314b3c9",
    },
    Known {
        repository: "HuggingFaceTB/SmolLM2-135M-Instruct",
        revision: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
        sha256: "7c7cdf96e66e037f2c25e8fd9368fdb7789dfd2d9676fbad2a142ba7d7e400a2",
    },
    Known {
        repository: "sentence-transformers/all-MiniLM-L6-v2",
        revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        sha256: "4bb01b7dec31b441988369109951cfbe112a0009239dde7db4cbecf29b344d0e",
    },
];

impl Known {
    pub fn named(repository: &str) -> Option<&'static Self> {
        KNOWN.iter().find(|known| known.repository == repository)
    }
}
