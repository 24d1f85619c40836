//! Invoices that another file marks as cancelled.

use std::collections::{BTreeSet, HashMap};

use super::doubts::{Doubts, Wording};
use super::sighting::Sighting;
use super::{Owner, Source, located};
use crate::DoubtKind;
use crate::names::{are_alike, number_key, party_key};

/// Takes out the invoices that another file, such as a later export, marks as cancelled. A mail, or a
/// mark that fits several parties, only raises a question.
pub(super) fn withdraw_cancelled(
    sightings: &mut Vec<Sighting>,
    files: &[Source],
    owner: &Owner,
    doubts: &mut Doubts,
) {
    let mut marks = HashMap::<_, Vec<_>>::new();
    for file in files {
        for part in file.reading.left_out.iter().filter(|part| part.doubt.kind == DoubtKind::Void) {
            let Some(number) = &part.doubt.known.number else { continue };
            for day in &part.doubt.dates {
                marks
                    .entry((number_key(number), day.day(&owner.zone)))
                    .or_default()
                    .push((file, part));
            }
        }
    }
    if marks.is_empty() {
        return;
    }
    let mut parties = HashMap::<_, BTreeSet<_>>::new();
    for sighting in sightings.iter().filter(|it| marks.contains_key(&(it.number_key(), it.day))) {
        parties.entry((sighting.number_key(), sighting.day)).or_default().insert(sighting.party);
    }
    sightings.retain(|sighting| {
        let key = (sighting.number_key(), sighting.day);
        let elsewhere = marks
            .get(&key)
            .into_iter()
            .flatten()
            .filter(|(file, _)| file.path != sighting.file.path);
        let about_it = elsewhere.filter(|(_, part)| {
            let known = &part.doubt.known;
            let has_other_party = sighting.name.is_some()
                && known
                    .party
                    .as_deref()
                    .is_some_and(|it| !are_alike(&party_key(it), &sighting.name_key));
            !has_other_party
                && known
                    .direction
                    .is_none_or(|it| it == sighting.direction || sighting.is_direction_assumed)
        });
        let Some((file, part)) = about_it.min_by_key(|(file, _)| file.is_fetched) else {
            return true;
        };
        let place = located(file.path, &part.place);
        let is_ambiguous = part.doubt.known.party.is_none() && parties[&key].len() > 1;
        let id = format!("cancel:{}", sighting.key());
        if (file.is_fetched || is_ambiguous) && owner.answers.get(&id) != Some(&true) {
            if !owner.answers.contains_key(&id) {
                let text = format!(
                    "This file marks {} as cancelled. Is it cancelled?",
                    sighting.description()
                );
                let wording = Wording { id, text, yes: "It is cancelled", no: "It stands" };
                doubts.questions.push(wording.beside(file.path, part.place.clone(), sighting.day));
            }
            return true;
        }
        doubts.omit(
            sighting,
            DoubtKind::Void,
            format!("it is marked as cancelled or a draft in {place}"),
        );
        false
    });
}
