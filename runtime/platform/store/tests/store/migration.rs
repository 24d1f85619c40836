//! A migration works on a copy, and leaves a way back.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;

use ngari_store::{Batch, Error, Mark, Migration, Store, Table, inspect};
use serde_json::{Value, json};

use crate::{Folder, NOTES};

const GRANTS: Table<Value> = Table::new("grants");
const ADD_SCOPES: Migration = Migration { name: "add scopes", step: add_scopes };

fn add_scopes(batch: &Batch) -> Result<(), Error> {
    for (key, mut grant) in batch.all(&GRANTS)? {
        if grant.get("scope").is_none() {
            grant["scope"] = json!("narrow");
            batch.put(&GRANTS, &key, &grant)?;
        }
    }
    Ok(())
}

/// As release 0.1.0 does, which knows nothing of marks or migrations.
fn add_an_old_grant(folder: &Folder, name: &str) {
    Store::open(&folder.store(), 1).unwrap().put(&GRANTS, name, &json!({ "name": name })).unwrap();
}

fn scopes(store: &Store) -> Vec<Value> {
    store.values(&GRANTS).unwrap().iter().map(|grant| grant["scope"].clone()).collect()
}

#[test]
fn rows_that_the_release_before_wrote_during_a_rollback_are_migrated_by_the_next_update() {
    let folder = Folder::new();
    let update = || Store::open_at(folder.placement(), 1, &[ADD_SCOPES]).unwrap();
    add_an_old_grant(&folder, "a");
    update().put(&GRANTS, "b", &json!({ "name": "b", "scope": "wide" })).unwrap();
    add_an_old_grant(&folder, "c");
    assert_eq!(scopes(&update()), ["narrow", "wide", "narrow"]);

    let file = || fs::metadata(folder.store()).unwrap().ino();
    let before = file();
    update();
    assert_eq!(file(), before, "a store that is up to date was copied");
}

#[test]
fn a_migration_that_is_cut_short_leaves_the_store_as_it_was_and_runs_again() {
    let folder = Folder::new();
    add_an_old_grant(&folder, "a");
    let fails_on_the_copy = |batch: &Batch| match batch.get(&GRANTS, "a")?.unwrap().get("scope") {
        Some(_) => Err(Error::Io(ErrorKind::StorageFull.into())),
        None => Ok(()),
    };
    let steps = [ADD_SCOPES, Migration { name: "fail", step: fails_on_the_copy }];
    let failure = Store::open_at(folder.placement(), 1, &steps).err().unwrap();
    assert!(failure.next_step.contains("Free some space"), "{failure}");
    assert_eq!(scopes(&folder.open().unwrap()), [Value::Null]);

    fs::write(folder.path("store.redb.draft"), "what a power cut has left").unwrap();
    assert_eq!(scopes(&Store::open_at(folder.placement(), 1, &[ADD_SCOPES]).unwrap()), ["narrow"]);
    assert!(!folder.path("store.redb.draft").exists());
}

#[test]
fn a_raised_format_keeps_the_store_as_it_was_for_a_rollback() {
    let folder = Folder::new();
    add_an_old_grant(&folder, "a");
    for _ in 0..2 {
        let updated = Store::open_at(folder.placement(), 2, &[ADD_SCOPES]).unwrap();
        assert_eq!(scopes(&updated), ["narrow"]);
        drop(updated);
        assert_eq!(inspect(fs::File::open(folder.store()).unwrap()).unwrap().format, 2);
        assert_eq!(scopes(&folder.open().unwrap()), [Value::Null]);
    }
}

#[test]
fn a_kept_store_that_lacks_changes_of_the_update_counts_as_an_older_copy() {
    let folder = Folder::new();
    add_an_old_grant(&folder, "revoked");
    Store::open_at(folder.placement(), 2, &[]).unwrap().remove(&GRANTS, "revoked").unwrap();
    assert!(folder.open().err().unwrap().message.contains("older than the audit log"));
    // As the notary does, once it has treated that as a restore.
    folder.placement().mark_file.replace(Some(&Mark::default())).unwrap();
    assert_eq!(scopes(&folder.open().unwrap()).len(), 1);
}

#[test]
fn a_newer_format_with_no_kept_store_is_refused_and_keeps_its_data() {
    let folder = Folder::new();
    Store::open(&folder.store(), 2).unwrap().put(&NOTES, "a", &"kept".into()).unwrap();
    let refusal = Store::open(&folder.store(), 1).err().unwrap();
    assert!(refusal.message.contains("has format 2"), "{refusal}");
    assert_eq!(Store::open(&folder.store(), 2).unwrap().values(&NOTES).unwrap(), ["kept"]);
}
