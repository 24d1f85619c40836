//! A cache is emptied, and says so, where another store would refuse.

use ngari_store::Store;

use crate::{Folder, NOTES, fill, flip_a_bit_in};

#[test]
fn a_cache_keeps_its_rows_unless_it_is_damaged_or_of_another_format() {
    let folder = Folder::new();
    let open = |format| Store::open_cache(&folder.store(), format).unwrap();
    let rows = fill(&open(1), 20, 10);
    assert_eq!(open(1).all(&NOTES).unwrap(), rows);
    assert!(open(2).all(&NOTES).unwrap().is_empty());

    fill(&open(2), 20, 10);
    flip_a_bit_in(&folder.store(), "<12>");
    let emptied = open(2);
    assert!(emptied.all(&NOTES).unwrap().is_empty() && emptied.last_damage().is_some());
}

#[test]
fn damage_that_a_read_meets_fails_it_and_empties_the_cache_under_a_new_generation() {
    let folder = Folder::new();
    let cache = Store::open_cache(&folder.store(), 1).unwrap();
    fill(&cache, 8000, 1000);
    cache.all(&NOTES).unwrap();
    let generation = cache.generation();
    flip_a_bit_in(&folder.store(), "<1440>");

    assert!(cache.all(&NOTES).unwrap_err().message.contains("is damaged"));
    assert!(cache.generation() > generation && cache.all(&NOTES).unwrap().is_empty());
    assert_eq!(fill(&cache, 3, 10), cache.all(&NOTES).unwrap());
}
