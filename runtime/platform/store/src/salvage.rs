//! Reads what is still whole in a damaged redb file.
//!
//! Each page's parent holds a 128-bit checksum of it, from the header down. So a row is taken only if
//! it is exactly what the last commit wrote, and a single flipped bit can be found by trying each.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;

use crate::database::{MARK, META, write_new};
use crate::pages::{COMMIT_SLOTS, Commit, Page, Pointer, Tree, parse_table_definition};
use crate::table::Definition;
use crate::{Error, Mark};

/// The search for a flipped bit grows with the square of a page's size: seconds, at this one.
const LARGEST_PAGE_TO_MEND: usize = 64 << 10;
/// A file with more bad pages than this has suffered something other than flipped bits.
const MOST_PAGES_TO_MEND: usize = 16;
const DEEPEST_TREE: usize = 32;

#[derive(Clone, Debug)]
pub struct SalvagedTable {
    pub name: String,
    pub rows_kept: u64,
    pub rows_lost: u64,
    tree: Tree,
}

pub struct Salvage {
    pages: PageReader,
    /// The tables that are still known by name.
    pub tables: Vec<SalvagedTable>,
    /// The list of tables is whole, and is that of the last commit.
    pub knows_all_tables: bool,
}

struct PageReader {
    file: File,
    len: u64,
    /// By its offset, each bad page that was searched, and the bit that was flipped in it.
    searched: HashMap<u64, Option<usize>>,
}

fn flip(bytes: &mut [u8], bit: usize) {
    bytes[bit / 8] ^= 1 << (bit % 8);
}

fn find_flipped_bit(bytes: &mut [u8], is_whole: impl Fn(&[u8]) -> bool) -> Option<usize> {
    (0..bytes.len() * 8).find(|bit| {
        flip(bytes, *bit);
        let is_found = is_whole(bytes);
        flip(bytes, *bit);
        is_found
    })
}

impl PageReader {
    /// The bytes at `place`, mended if need be, and what `parse` makes of them. What the file has
    /// lost or the disk cannot read is lost like any other page.
    fn read<T>(
        &mut self,
        place: Range<u64>,
        parse: impl Fn(&[u8]) -> Option<T>,
    ) -> Option<(Vec<u8>, T)> {
        let mut bytes = vec![0; place.end.min(self.len).checked_sub(place.start)? as usize];
        self.file.read_exact_at(&mut bytes, place.start).ok()?;
        if let Some(parsed) = parse(&bytes) {
            return Some((bytes, parsed));
        }
        if !self.searched.contains_key(&place.start)
            && bytes.len() <= LARGEST_PAGE_TO_MEND
            && self.searched.len() < MOST_PAGES_TO_MEND
        {
            let bit = find_flipped_bit(&mut bytes, |bytes| parse(bytes).is_some());
            self.searched.insert(place.start, bit);
        }
        let bit = (*self.searched.get(&place.start)?).filter(|bit| bit / 8 < bytes.len())?;
        flip(&mut bytes, bit);
        parse(&bytes).map(|parsed| (bytes, parsed))
    }

    /// Hands over the rows that are whole, in the order of their keys. Returns whether all were.
    fn walk(&mut self, tree: &Tree, each: &mut impl FnMut(&[u8], &[u8])) -> bool {
        tree.root.is_none_or(|root| self.descend(tree, root, DEEPEST_TREE, each))
    }

    fn descend(
        &mut self,
        tree: &Tree,
        pointer: Pointer,
        levels_left: usize,
        each: &mut impl FnMut(&[u8], &[u8]),
    ) -> bool {
        match self.read(pointer.place(), |bytes| tree.parse_page(bytes, pointer)) {
            Some((bytes, Page::Leaf(rows))) => {
                rows.into_iter().for_each(|(key, value)| each(&bytes[key], &bytes[value]));
                true
            }
            Some((_, Page::Branch(children))) if levels_left > 0 => {
                let mut is_whole = true;
                for child in children {
                    is_whole &= self.descend(tree, child, levels_left - 1, each);
                }
                is_whole
            }
            _ => false,
        }
    }

    /// The tables of a commit, and whether their list is whole.
    fn tables(&mut self, commit: &Commit) -> (Vec<SalvagedTable>, bool) {
        let mut listed = Vec::new();
        let is_whole = self.walk(&commit.tables, &mut |name, definition| {
            let name = String::from_utf8_lossy(name).into_owned();
            listed.extend(parse_table_definition(definition).map(|parsed| (name, parsed)));
        });
        let mut tables = Vec::new();
        for (name, (tree, rows)) in listed {
            let mut rows_kept = 0;
            self.walk(&tree, &mut |_, _| rows_kept += 1);
            let rows_lost = rows.saturating_sub(rows_kept);
            tables.push(SalvagedTable { name, rows_kept, rows_lost, tree });
        }
        (tables, is_whole)
    }
}

impl Salvage {
    /// Reads all of the file, and changes nothing.
    pub fn of(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let mut pages = PageReader { len: file.metadata()?.len(), file, searched: HashMap::new() };
        let mut commits = Vec::new();
        for slot in COMMIT_SLOTS {
            let read = pages.read(slot.start as u64..slot.end as u64, Commit::parse);
            commits.extend(read.map(|(_, commit)| commit));
        }
        commits.sort_by_key(|commit| Reverse(commit.transaction_id));

        // The commit before the last is of use only if the last has lost its list of tables.
        let mut salvage = Self { pages, tables: Vec::new(), knows_all_tables: false };
        for (age, commit) in commits.iter().enumerate() {
            let (tables, is_whole) = salvage.pages.tables(commit);
            if is_whole || !tables.is_empty() {
                salvage.tables = tables;
                salvage.knows_all_tables = is_whole && age == 0 && commits.len() == 2;
                break;
            }
        }
        Ok(salvage)
    }

    /// Whether every row of the last commit is here.
    pub fn is_complete(&self) -> bool {
        self.knows_all_tables && self.tables.iter().all(|table| table.rows_lost == 0)
    }

    /// Hands over the bytes of each key and value that is whole, in the order of the keys.
    pub fn each_row(&mut self, table: &str, mut each: impl FnMut(&[u8], &[u8])) {
        if let Some(table) = self.tables.iter().find(|known| known.name == table) {
            self.pages.walk(&table.tree, &mut each);
        }
    }

    /// A JSON value from the table in which a store or the log describes itself.
    pub fn meta<V: serde::de::DeserializeOwned>(&mut self, key: &str) -> Option<V> {
        let mut found = None;
        self.each_row(META, |own_key, value| {
            if own_key == key.as_bytes() {
                found = serde_json::from_slice(value).ok();
            }
        });
        found
    }

    pub fn mark(&mut self) -> Mark {
        self.meta(MARK.1).unwrap_or_default()
    }

    /// Writes a new store with all that a store has kept, or with nothing.
    pub fn write_store(salvage: Option<&mut Self>, path: &Path, format: u32) -> Result<(), Error> {
        let Some(salvage) = salvage else { return write_new(path, format, |_| Ok(())) };
        write_new(path, salvage.meta("format").unwrap_or(format), |batch| {
            for SalvagedTable { name, .. } in salvage.tables.clone() {
                let mut rows = batch.transaction.open_table(Definition::new(&name))?;
                let mut outcome = Ok(());
                salvage.each_row(&name, |key, value| {
                    if outcome.is_ok() {
                        outcome = rows.insert(&*String::from_utf8_lossy(key), value).map(drop);
                    }
                });
                outcome?;
            }
            Ok(())
        })
    }
}
