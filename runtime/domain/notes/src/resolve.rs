//! Where a link leads, among what a view holds.

use std::collections::BTreeSet;

use ngari_note_types::LinkKind;
use unicode_normalization::UnicodeNormalization;

use crate::index::{names_in, names_of};
use crate::links::Link;
use crate::{Note, View, folder_of, is_beneath, name_of, slug_of, stem, words};

/// Resolves `place` against `folder`, or against the vault's root if it starts with `/`. Returns
/// `None` if the path leads out of the vault.
pub(crate) fn joined(folder: &str, place: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in
        (if place.starts_with('/') { "" } else { folder }).split('/').chain(place.split('/'))
    {
        match name {
            "" | "." => {}
            ".." => _ = names.pop()?,
            name => names.push(name),
        }
    }
    Some(names.join("/"))
}

/// macOS writes an accent apart from its letter, and Obsidian ignores case.
fn loose(text: &str) -> String {
    Vec::from_iter(String::from_iter(text.nfc()).to_lowercase().split_whitespace()).join(" ")
}

/// Obsidian writes the shortest end of a path that is unique.
fn ends_with(path: &str, place: &str) -> bool {
    format!("/{}", loose(path)).ends_with(&format!("/{}", loose(place)))
}

impl<'a> View<'a> {
    fn paths(link: &Link, from: &Note) -> impl Iterator<Item = String> + use<> {
        let [rooted, relative] = ["", folder_of(&from.path)].map(|it| joined(it, &link.place));
        let order =
            if link.kind == LinkKind::Wiki { [rooted, relative] } else { [relative, rooted] };
        order.into_iter().flatten()
    }

    /// By its path; or else by the name, slug, title or alias that one note alone has.
    pub(crate) fn resolve(&self, link: &Link, from: &Note) -> Option<&'a Note> {
        let at = |path: String| self.note(&path).or_else(|| self.note(&format!("{path}.md")));
        if let Some(note) = Self::paths(link, from).find_map(at) {
            return Some(note);
        }
        let named = names_in(link).into_iter().flat_map(|it| self.index.named.get(&it, self.root));
        let named =
            Vec::from_iter(BTreeSet::from_iter(named).into_iter().filter_map(|it| self.note(it)));
        let (place, is_wiki) = (link.place.as_str(), link.kind == LinkKind::Wiki);
        let tests: [&dyn Fn(&Note) -> bool; 4] = [
            &|note| ends_with(stem(&note.path), stem(place)),
            &|note| {
                is_wiki && place.is_ascii() && !place.contains("..") && note.slug == slug_of(place)
            },
            &|note| is_wiki && loose(&note.title) == loose(place),
            &|note| is_wiki && note.aliases.iter().any(|alias| loose(alias) == loose(place)),
        ];
        tests.into_iter().find_map(|test| {
            let mut fitting = named.iter().filter(|note| test(note));
            fitting.next().copied().filter(|_| fitting.next().is_none())
        })
    }

    /// A file that is no note: by its path, or else the first whose path ends so.
    pub(crate) fn file(&self, link: &Link, from: &Note) -> Option<&'a str> {
        let at = |path: &str| self.index.files.get(path).filter(|it| is_beneath(it, self.root));
        let named = || {
            self.index
                .named
                .get(&words(name_of(&link.place)), self.root)
                .filter(|it| ends_with(it, &link.place))
                .find_map(at)
        };
        Self::paths(link, from).find_map(|path| at(&path)).or_else(named).map(String::as_str)
    }

    /// Whether it names a place within the view, where there is something or not.
    pub(crate) fn stays_within(&self, link: &Link, from: &Note) -> bool {
        let is_bare = link.kind == LinkKind::Wiki && !link.place.starts_with("./");
        let path = joined(if is_bare { "" } else { folder_of(&from.path) }, &link.place);

        path.is_some_and(|path| is_beneath(&path, self.root)) || self.file(link, from).is_some()
    }

    /// Each link to it, with the note that has it.
    pub(crate) fn links_to(&self, note: &Note) -> Vec<(&'a Note, &'a Link)> {
        let names = names_of(note);
        let sources = names.iter().flat_map(|name| self.index.mentioning.get(name, self.root));
        let sources = BTreeSet::from_iter(sources).into_iter().filter_map(|path| self.note(path));
        let links = sources.flat_map(|from| from.links.iter().map(move |link| (from, link)));
        let leads_here = |(from, link): &(&Note, &Link)| {
            link.is_to_a_note()
                && names_in(link).iter().any(|name| names.contains(name))
                && self.resolve(link, from).is_some_and(|target| target.path == note.path)
        };
        links.filter(leads_here).collect()
    }
}
