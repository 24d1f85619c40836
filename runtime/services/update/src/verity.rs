//! Checks a bundle's content against the dm-verity tree that its signature covers.
//!
//! RAUC would notice an altered block only while writing it, when the fallback slot is already
//! overwritten.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use sha2::{Digest, Sha256};

const BLOCK: usize = 4096;

pub(crate) struct Tree {
    pub(crate) salt: Vec<u8>,
    pub(crate) root: Vec<u8>,
    /// The size of the tree, in bytes.
    pub(crate) size: u64,
}

impl Tree {
    /// A bundle consists of its content, the tree from the top down, the signature, and the
    /// signature's length.
    pub(crate) fn covers(&self, mut bundle: impl Read + Seek) -> io::Result<bool> {
        let (end, mut length) = (bundle.seek(SeekFrom::End(-8))?, [0; 8]);
        bundle.read_exact(&mut length)?;
        let content = end.saturating_sub(u64::from_be_bytes(length)).saturating_sub(self.size);
        if content == 0 || !content.is_multiple_of(BLOCK as u64) {
            return Ok(false);
        }
        bundle.rewind()?;
        let mut bundle = BufReader::with_capacity(1 << 20, bundle);

        let mut levels = vec![self.level(&mut bundle, content as usize / BLOCK)?];
        while levels[0].len() > BLOCK {
            levels.insert(0, self.level(&levels[0][..], levels[0].len() / BLOCK)?);
        }
        let mut stored = Vec::new();
        bundle.take(self.size).read_to_end(&mut stored)?;
        Ok(self.hash(&levels[0])[..] == self.root && levels.concat() == stored)
    }

    fn hash(&self, block: &[u8]) -> [u8; 32] {
        Sha256::new().chain_update(&self.salt).chain_update(block).finalize().into()
    }

    fn level(&self, mut below: impl Read, blocks: usize) -> io::Result<Vec<u8>> {
        let (mut hashes, mut block) = (Vec::new(), [0; BLOCK]);
        for _ in 0..blocks {
            below.read_exact(&mut block)?;
            hashes.extend(self.hash(&block));
        }
        hashes.resize(hashes.len().next_multiple_of(BLOCK), 0);
        Ok(hashes)
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;
    use std::{fs, iter};

    use super::*;

    /// A bundle whose tree is made by `veritysetup`, which uses the kernel's format.
    fn bundle(blocks: usize) -> (Tree, Vec<u8>) {
        let folder = tempfile::tempdir().unwrap();
        let content: Vec<u8> =
            iter::repeat_with(|| fastrand::u8(..)).take(blocks * BLOCK).collect();
        fs::write(folder.path().join("content"), &content).unwrap();
        let mut format = Command::new("/usr/sbin/veritysetup");
        format.args(["format", "--no-superblock", "--salt=0102", "--root-hash-file=root"]);
        let made = format.args(["content", "tree"]).current_dir(&folder).output().unwrap();
        assert!(made.status.success(), "{made:?}");
        let [root, tree] = ["root", "tree"].map(|name| fs::read(folder.path().join(name)).unwrap());
        let signed =
            Tree { salt: vec![1, 2], root: hex::decode(root).unwrap(), size: tree.len() as u64 };
        (signed, [&content, &tree, &b"signature"[..], &9u64.to_be_bytes()].concat())
    }

    #[test]
    fn a_whole_bundle_is_covered_and_one_with_any_block_changed_or_dropped_is_not() {
        for blocks in [2, 128, 129, 300] {
            let (tree, whole) = bundle(blocks);
            assert!(tree.covers(io::Cursor::new(&whole)).unwrap());
            for at in [0, blocks * BLOCK - 1, blocks * BLOCK, whole.len() - 18] {
                let mut altered = whole.clone();
                altered[at] ^= 1;
                assert!(!tree.covers(io::Cursor::new(altered)).unwrap(), "{blocks}: {at}");
            }
            assert!(!tree.covers(io::Cursor::new(&whole[BLOCK..])).unwrap());
        }
    }
}
