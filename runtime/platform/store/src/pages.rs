//! The layout of a redb file, as its `docs/design.md` gives it for file format 3. No I/O.
//!
//! Only [salvage](crate::salvage) reads a file in this way, since redb opens no part of a damaged one.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_128;

pub(crate) const PAGE_BYTES: usize = 4096;
const REGION_BYTES: u64 = 4 << 30;

/// Where the header's two commit slots lie.
pub(crate) const COMMIT_SLOTS: [Range<usize>; 2] = [64..192, 192..320];

const LEAF: u8 = 1;
const BRANCH: u8 = 2;

fn bytes_at<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..offset + N)?.try_into().ok()
}

fn length_at(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(bytes_at(bytes, offset)?) as usize)
}

/// A page's number, and the checksum that its parent holds of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pointer {
    number: u64,
    checksum: u128,
}

impl Pointer {
    fn at(bytes: &[u8], number_offset: usize, checksum_offset: usize) -> Option<Self> {
        Some(Self {
            number: u64::from_le_bytes(bytes_at(bytes, number_offset)?),
            checksum: u128::from_le_bytes(bytes_at(bytes, checksum_offset)?),
        })
    }

    /// Where the page lies in the file. Its size is a power of two, the page's order.
    pub(crate) fn place(self) -> Range<u64> {
        let order = self.number >> 59;
        let index = self.number & (0xF_FFFF >> order);
        let region = (self.number >> 20) & 0xF_FFFF;
        let size = (PAGE_BYTES as u64) << order;
        let start = PAGE_BYTES as u64 + region * REGION_BYTES + index * size;
        start..start + size
    }
}

/// A B-tree. Keys or values of a fixed width are stored without their ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tree {
    /// An empty tree has none.
    pub(crate) root: Option<Pointer>,
    key_width: Option<usize>,
    value_width: Option<usize>,
}

/// What a commit slot holds.
pub(crate) struct Commit {
    pub(crate) transaction_id: u64,
    /// The tree that maps each table's name to its definition.
    pub(crate) tables: Tree,
}

impl Commit {
    /// Parses a commit slot. Returns `None` if the slot is too short or fails its own checksum.
    pub(crate) fn parse(slot: &[u8]) -> Option<Self> {
        if xxh3_128(slot.get(..112)?) != u128::from_le_bytes(bytes_at(slot, 112)?) {
            return None;
        }
        let root = Pointer::at(slot, 8, 16).filter(|_| slot[1] != 0);
        Some(Self {
            transaction_id: u64::from_le_bytes(bytes_at(slot, 104)?),
            tables: Tree { root, key_width: None, value_width: None },
        })
    }
}

/// A table's tree, and how many rows it has.
pub(crate) fn parse_table_definition(definition: &[u8]) -> Option<(Tree, u64)> {
    let is_set = |flag_offset: usize| definition.get(flag_offset).is_some_and(|flag| *flag != 0);
    let tree = Tree {
        root: Pointer::at(definition, 10, 18).filter(|_| is_set(9)),
        key_width: length_at(definition, 43).filter(|_| is_set(42)),
        value_width: length_at(definition, 48).filter(|_| is_set(47)),
    };
    Some((tree, u64::from_le_bytes(bytes_at(definition, 1)?)))
}

pub(crate) enum Page {
    /// Where each key and its value lie in the page.
    Leaf(Vec<(Range<usize>, Range<usize>)>),
    Branch(Vec<Pointer>),
}

/// The keys or the values of one page, which lie one after another.
struct Column {
    start: usize,
    width: Option<usize>,
    /// Where the list of their ends is, if they have no fixed width.
    ends_offset: usize,
}

impl Column {
    fn end(&self, page: &[u8], index: usize) -> Option<usize> {
        match self.width {
            Some(width) => Some(self.start + width * (index + 1)),
            None => length_at(page, self.ends_offset + 4 * index),
        }
    }

    fn place(&self, page: &[u8], index: usize) -> Option<Range<usize>> {
        let start = if index == 0 { self.start } else { self.end(page, index - 1)? };
        let place = start..self.end(page, index)?;
        page.get(place.clone()).map(|_| place)
    }
}

impl Tree {
    /// Nothing unless the page has the checksum that its parent holds.
    pub(crate) fn parse_page(&self, page: &[u8], pointer: Pointer) -> Option<Page> {
        let count = usize::from(u16::from_le_bytes(bytes_at(page, 2)?));
        let last = count.checked_sub(1)?;
        let ends_bytes = |width: Option<usize>| if width.is_some() { 0 } else { 4 * count };
        let is_whole_up_to =
            |end: usize| page.get(..end).is_some_and(|used| xxh3_128(used) == pointer.checksum);
        match page[0] {
            LEAF => {
                let value_ends = 4 + ends_bytes(self.key_width);
                let start = value_ends + ends_bytes(self.value_width);
                let keys = Column { start, width: self.key_width, ends_offset: 4 };
                let start = keys.end(page, last)?;
                let values = Column { start, width: self.value_width, ends_offset: value_ends };
                if !is_whole_up_to(values.end(page, last)?) {
                    return None;
                }
                let row = |index| Some((keys.place(page, index)?, values.place(page, index)?));
                (0..count).map(row).collect::<Option<_>>().map(Page::Leaf)
            }
            BRANCH => {
                let children = count + 1;
                let numbers = 8 + 16 * children;
                let ends_offset = numbers + 8 * children;
                let start = ends_offset + ends_bytes(self.key_width);
                let keys = Column { start, width: self.key_width, ends_offset };
                if !is_whole_up_to(keys.end(page, last)?) {
                    return None;
                }
                let child = |index| Pointer::at(page, numbers + 8 * index, 8 + 16 * index);
                (0..children).map(child).collect::<Option<_>>().map(Page::Branch)
            }
            _ => None,
        }
    }
}
