//! Damage is an error and never a wrong value, and salvage keeps all that is whole.

use std::fs;

use ngari_store::{Salvage, Store};

use crate::{Folder, NOTES, fill, flip_a_bit_in};

fn salvaged_rows(folder: &Folder) -> (Salvage, Vec<(String, String)>) {
    let mut salvage = Salvage::of(&folder.store()).unwrap();
    Salvage::write_store(Some(&mut salvage), &folder.path("new"), 1).unwrap();
    (salvage, Store::open(&folder.path("new"), 1).unwrap().all(&NOTES).unwrap())
}

#[test]
fn a_bit_that_flips_while_the_store_is_open_is_neither_read_nor_sealed_by_a_write() {
    let folder = Folder::new();
    let store = folder.open().unwrap();
    fill(&store, 8000, 1000);
    store.put(&NOTES, "last", &String::new()).unwrap();
    // Far more than redb keeps in memory, so that the first rows must come from the disk again.
    let rows = store.all(&NOTES).unwrap();
    flip_a_bit_in(&folder.store(), "<1440>");

    assert!(store.all(&NOTES).unwrap_err().message.contains("is damaged"));
    assert!(store.put(&NOTES, "001441", &"next to it".into()).is_err());
    assert!(store.trouble().unwrap().message.contains("is damaged"));
    drop(store);
    assert_eq!(salvaged_rows(&folder).1, rows);
}

#[test]
fn a_health_check_finds_damage_that_no_read_has_met_and_sees_it_go() {
    let folder = Folder::new();
    let store = folder.open().unwrap();
    let rows = fill(&store, 20, 100);
    store.close();
    assert_eq!(store.trouble(), None);
    let whole = fs::read(folder.store()).unwrap();
    flip_a_bit_in(&folder.store(), "<12>");
    assert!(store.trouble().unwrap().message.contains("is damaged"));
    fs::write(folder.store(), whole).unwrap();
    assert_eq!((store.trouble(), store.all(&NOTES).unwrap()), (None, rows));
}

#[test]
fn no_flipped_bit_of_the_header_or_of_a_pages_start_is_read_as_data_or_costs_a_row() {
    let folder = Folder::new();
    let store = folder.open().unwrap();
    let rows = fill(&store, 60, 200);
    drop(store);
    let whole = fs::read(folder.store()).unwrap();
    let pages_in_use = (4096..whole.len()).step_by(4096).filter(|start| whole[*start] != 0);
    let places = (0..320).chain(pages_in_use.flat_map(|start| [0, 2, 4, 9].map(|it| start + it)));
    let mut random = fastrand::Rng::with_seed(1);
    for place in places {
        let mut flipped = whole.clone();
        flipped[place] ^= 1 << random.u8(..8);
        fs::write(folder.store(), flipped).unwrap();
        match folder.open() {
            Ok(store) => assert_eq!(store.all(&NOTES).unwrap(), rows, "byte {place}"),
            Err(fault) => {
                assert!(fault.message.contains("is damaged"), "byte {place}: {fault}");
                let (salvage, kept) = salvaged_rows(&folder);
                assert!(salvage.is_complete() && kept == rows, "byte {place}");
            }
        }
    }
}

#[test]
fn a_ruined_page_costs_its_own_rows_and_they_are_counted() {
    let folder = Folder::new();
    let rows = fill(&folder.open().unwrap(), 500, 200);
    let mut bytes = fs::read(folder.store()).unwrap();
    let at = bytes.windows(5).position(|found| found == b"<250>").unwrap();
    bytes[at..at + 5].fill(0);
    fs::write(folder.store(), bytes).unwrap();
    assert!(folder.open().is_err());

    let (salvage, kept) = salvaged_rows(&folder);
    let notes = salvage.tables.iter().find(|table| table.name == "notes").unwrap();
    assert!(!salvage.is_complete() && (1..40).contains(&notes.rows_lost));
    assert_eq!(kept.len() as u64 + notes.rows_lost, 500);
    assert!(kept.iter().all(|row| rows.contains(row) && row.0 != "000250"));
}

#[test]
fn a_store_that_is_cut_short_is_damaged_and_what_is_salvaged_is_true() {
    let folder = Folder::new();
    let rows = fill(&folder.open().unwrap(), 500, 200);
    let whole = fs::read(folder.store()).unwrap();
    for length in [0, 1, 100, 4096, 10_000, whole.len() / 2, whole.len() - 4096, whole.len() - 1] {
        fs::write(folder.store(), &whole[..length]).unwrap();
        match folder.open() {
            Ok(store) => assert_eq!(store.all(&NOTES).unwrap(), rows, "{length} bytes"),
            Err(fault) => assert!(fault.message.contains("is damaged"), "{length} bytes: {fault}"),
        }
        let (salvage, kept) = salvaged_rows(&folder);
        assert!(kept.iter().all(|row| rows.contains(row)), "{length} bytes");
        assert!(kept == rows || !salvage.is_complete(), "{length} bytes");
    }
}
