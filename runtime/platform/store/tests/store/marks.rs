//! A service's store is compared with its mark.

use std::fs;

use crate::{Folder, NOTES, fill};

#[test]
fn a_copy_that_lacks_a_single_change_is_refused_and_one_that_lacks_none_opens() {
    let folder = Folder::new();
    let store = folder.open().unwrap();
    store.put(&NOTES, "token", &"valid".into()).unwrap();
    let copy = fs::read(folder.store()).unwrap();
    store.put(&NOTES, "token", &"valid".into()).unwrap();
    store.remove(&NOTES, "absent").unwrap();
    drop(store);
    fs::write(folder.store(), &copy).unwrap();

    folder.open().unwrap().remove(&NOTES, "token").unwrap();
    fs::write(folder.store(), &copy).unwrap();
    assert!(folder.open().err().unwrap().message.contains("older than the audit log"));
}

#[test]
fn a_mark_that_a_power_cut_has_left_behind_its_store_does_no_harm() {
    let folder = Folder::new();
    let store = folder.open().unwrap();
    let earlier_mark = fs::read(folder.path("mark")).unwrap();
    let rows = fill(&store, 3, 10);
    drop(store);
    fs::write(folder.path("mark"), earlier_mark).unwrap();
    assert_eq!(folder.open().unwrap().all(&NOTES).unwrap(), rows);
}

#[test]
fn a_store_that_has_existed_is_not_made_anew() {
    let folder = Folder::new();
    let store = folder.open().unwrap();
    fs::remove_file(folder.store()).unwrap();
    assert!(store.trouble().unwrap().message.contains("is missing"));
    drop(store);
    let refusal = folder.open().err().unwrap();
    assert!(refusal.message.contains("is missing") && refusal.next_step.contains("ngari repair"));
    assert!(!folder.store().exists());
}
