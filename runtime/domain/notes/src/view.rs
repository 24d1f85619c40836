//! The notes beneath one folder, and all that is derived from them.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use ngari_note_types::{
    Backlink, Brief, Folder, FolderContents, LinkCounts, Named, Neighborhood, NoteDetails,
    Overview, ParsedNote, Related, Stats,
};

use crate::index::paths_beneath;
use crate::links::Link;
use crate::{Index, Note, folder_of, is_beneath, name_of, words};

const HIDDEN_LINK: &str = "[Non-accessible link](#nabu-inaccessible)";

/// A tree has no folders below this level, since JSON readers refuse more than 128 levels of nesting.
const DEEPEST_IN_A_TREE: usize = 48;

/// The SHA-256 of a note's JSON, without the fields that are about its file.
pub fn content_hash(note: &ParsedNote) -> String {
    Note::revision_of(&serde_json::to_vec(note).unwrap_or_default())
}

fn named(note: &Note) -> Named {
    Named { rel_path: note.path.clone(), slug: note.slug.clone(), title: note.title.clone() }
}

fn brief(note: &Note) -> Brief {
    Brief {
        id: note.path.clone(),
        rel_path: note.path.clone(),
        slug: note.slug.clone(),
        title: note.title.clone(),
        summary: note.summary.clone(),
        tags: note.tags.clone(),
        created_at: note.created_at.clone(),
        updated_at: note.updated_at.clone(),
    }
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) index: &'a Index,
    /// Empty for the whole vault.
    pub(crate) root: &'a str,
    /// Whether the view is for someone with a read-only link. Such a view shows no frontmatter, no
    /// source and no link that leads out of it.
    pub(crate) is_public: bool,
}

impl<'a> View<'a> {
    pub fn new(index: &'a Index, root: &'a str, is_public: bool) -> Self {
        Self { index, root, is_public }
    }

    pub fn note(&self, path: &str) -> Option<&'a Note> {
        self.index.notes.get(path).filter(|_| is_beneath(path, self.root))
    }

    /// It is there, and is not read as a note.
    pub fn has_file(&self, path: &str) -> bool {
        self.index.files.contains(path) && is_beneath(path, self.root)
    }

    /// `folder` is the root, or lies beneath it.
    pub(crate) fn notes(&self, folder: &str) -> impl Iterator<Item = &'a Note> + use<'a> {
        let is_seen = folder == self.root || is_beneath(folder, self.root);
        self.index.notes.range(paths_beneath(folder)).map(|(_, note)| note).filter(move |_| is_seen)
    }

    fn folders(&self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.index.folders.range(paths_beneath(folder)).map(String::as_str)
    }

    /// All that have it, in the order of their paths.
    pub fn with_slug(&self, slug: &str) -> Vec<&'a Note> {
        let named =
            self.index.named.get(&words(slug), self.root).filter_map(|path| self.note(path));
        named.filter(|note| note.slug == slug).collect()
    }

    pub(crate) fn body(&self, note: &'a Note) -> Cow<'a, str> {
        let (body, mut shown, mut from) = (note.body(), String::new(), note.unread_front);
        if !self.is_public {
            return body.into();
        }
        let leads_out =
            |link: &&Link| self.resolve(link, note).is_none() && !self.stays_within(link, note);
        for Link { at, .. } in note.links.iter().filter(leads_out) {
            if let Some(before) = body.get(from..at.start) {
                shown.extend([before.strip_suffix('!').unwrap_or(before), HIDDEN_LINK]);
            }
            from = from.max(at.end);
        }
        shown += &body[from..];
        let cites = |line: &&str| {
            let start = line.trim_start().get(..15).unwrap_or(line).to_lowercase();
            start.starts_with("**source:**") || start.starts_with("**references:**")
        };
        let shown = String::from_iter(shown.split_inclusive('\n').filter(|line| !cites(line)));
        if shown == body { body.into() } else { shown.into() }
    }

    /// Within a folder, a link that leads nowhere is listed only if its path stays within. Whether
    /// it leads to something outside is never looked at.
    fn outgoing(&self, note: &'a Note) -> Vec<ngari_note_types::Link> {
        let shown = |link: &'a Link| {
            let target = self.resolve(link, note);
            let is_listed =
                target.is_some() || self.root.is_empty() || self.stays_within(link, note);
            is_listed.then(|| ngari_note_types::Link {
                raw: note.body()[link.at.clone()].into(),
                kind: link.kind,
                text: link.text.clone(),
                target: link.target.clone(),
                resolved: target.is_some(),
                target_rel_path: target.map(|it| it.path.clone()),
                target_slug: target.map(|it| it.slug.clone()),
                target_title: target.map(|it| it.title.clone()),
            })
        };
        note.links.iter().filter(|link| link.is_to_a_note()).filter_map(shown).collect()
    }

    /// The pictures and other files that it links to, by the target as it is written.
    pub fn attachments(&self, note: &'a Note) -> BTreeMap<String, String> {
        let attached =
            |link: &'a Link| Some((link.target.clone(), self.file(link, note)?.to_owned()));
        note.links.iter().filter_map(attached).collect()
    }

    fn backlinks(&self, note: &Note) -> Vec<Backlink> {
        let backlink = |(from, link): (&Note, &Link)| Backlink {
            source_rel_path: from.path.clone(),
            source_slug: from.slug.clone(),
            source_title: from.title.clone(),
            kind: link.kind,
            text: link.text.clone(),
            raw: from.body()[link.at.clone()].into(),
        };
        let mut backlinks = Vec::from_iter(self.links_to(note).into_iter().map(backlink));
        backlinks.sort_by(|a, b| (&a.source_rel_path, &a.raw).cmp(&(&b.source_rel_path, &b.raw)));
        backlinks
    }

    pub fn details(&self, note: &'a Note) -> NoteDetails {
        let (body, is_whole) = (self.body(note).into_owned(), !self.is_public);
        let (raw_markdown, revision) = match is_whole {
            true => (note.raw.clone(), note.revision.clone()),
            false => (body.clone(), Note::revision_of(body.as_bytes())),
        };
        let parsed = ParsedNote {
            id: note.path.clone(),
            rel_path: note.path.clone(),
            slug: note.slug.clone(),
            title: note.title.clone(),
            summary: note.summary.clone(),
            tags: note.tags.clone(),
            authors: note.authors.clone(),
            source: note.source.clone().filter(|_| is_whole),
            references: if is_whole { note.references.clone() } else { Vec::new() },
            created_at: note.created_at.clone(),
            updated_at: note.updated_at.clone(),
            frontmatter: if is_whole { note.frontmatter.clone() } else { Default::default() },
            body,
            outgoing_links: self.outgoing(note),
            backlinks: self.backlinks(note),
        };
        NoteDetails { parsed, raw_content_hash: revision.clone(), revision, raw_markdown }
    }

    pub fn neighborhood(&self, note: &'a Note) -> Neighborhood {
        let (mut outgoing, mut unresolved): (Vec<_>, Vec<_>) =
            self.outgoing(note).into_iter().partition(|link| link.resolved);
        outgoing.sort_by(|a, b| (&a.target_rel_path, &a.raw).cmp(&(&b.target_rel_path, &b.raw)));
        unresolved.sort_by(|a, b| a.raw.cmp(&b.raw));
        let (backlinks, folder) = (self.backlinks(note), folder_of(&note.path));

        let targets = outgoing.iter().filter_map(|link| link.target_rel_path.as_deref());
        let sources = backlinks.iter().map(|link| &*link.source_rel_path);
        let beside = self.notes(folder).map(|it| &*it.path).filter(|it| folder_of(it) == folder);
        let ties = (targets.map(|path| (path, 2, "outgoing")))
            .chain(sources.map(|path| (path, 2, "backlink")))
            .chain(beside.map(|path| (path, 1, "shared-folder")));
        let mut related = HashMap::new();
        for (path, weight, reason) in ties {
            let Some(other) = self.note(path) else { continue };
            let unrelated =
                || Related { note: named(other), connection_count: 0, reasons: Vec::new() };
            let entry = related.entry(&other.path).or_insert_with(unrelated);
            entry.connection_count += weight;
            if entry.reasons.last().is_none_or(|last| last != reason) {
                entry.reasons.push(reason.into());
            }
        }
        related.remove(&note.path);
        let mut related_notes = Vec::from_iter(related.into_values());
        related_notes.sort_by_cached_key(|it| {
            (Reverse(it.connection_count), it.note.title.clone(), it.note.rel_path.clone())
        });
        let stats = LinkCounts {
            outgoing_resolved_count: outgoing.len(),
            backlink_count: backlinks.len(),
            unresolved_outgoing_count: unresolved.len(),
        };
        Neighborhood {
            note: named(note),
            outgoing,
            backlinks,
            unresolved_outgoing: unresolved,
            related_notes,
            stats,
        }
    }

    fn tree_at(&self, top: &'a str) -> Folder {
        let (mut counts, mut children) =
            (HashMap::<_, usize>::new(), HashMap::<_, Vec<Folder>>::new());
        self.notes(top).for_each(|note| *counts.entry(folder_of(&note.path)).or_default() += 1);
        let close = |path: &'a str, children: &mut HashMap<&str, Vec<Folder>>| {
            let mut own = children.remove(path).unwrap_or_default();
            own.reverse();
            let direct_note_count = counts.get(path).copied().unwrap_or_default();
            let note_count = direct_note_count + own.iter().map(|it| it.note_count).sum::<usize>();
            if path[top.len()..].matches('/').count() >= DEEPEST_IN_A_TREE {
                own.clear();
            }
            Folder {
                path: path.into(),
                name: name_of(path).into(),
                direct_note_count,
                note_count,
                children: Some(own),
            }
        };
        // Backwards, each folder comes after all that are beneath it.
        for path in self.index.folders.range(paths_beneath(top)).rev() {
            let folder = close(path, &mut children);
            children.entry(folder_of(path)).or_default().push(folder);
        }
        close(top, &mut children)
    }

    pub fn tree(&self) -> Folder {
        self.tree_at(self.root)
    }

    pub fn listing(&self, path: &'a str) -> Option<FolderContents> {
        let is_there =
            path == self.root || is_beneath(path, self.root) && self.index.folders.contains(path);
        is_there.then(|| FolderContents {
            path: path.into(),
            name: name_of(path).into(),
            folders: (self.tree_at(path).children.into_iter().flatten())
                .map(|folder| Folder { children: None, ..folder })
                .collect(),
            files: self
                .index
                .files
                .range(paths_beneath(path))
                .filter(|it| folder_of(it) == path)
                .cloned()
                .collect(),
            notes: self.notes(path).filter(|it| folder_of(&it.path) == path).map(brief).collect(),
        })
    }

    pub fn overview(&self, with_folders: bool, with_notes: bool) -> Overview {
        let (mut slugs, mut tags, mut warnings) = (Vec::new(), HashSet::new(), Vec::new());
        for note in self.notes(self.root) {
            slugs.push((note.slug_hash, note));
            tags.extend(&note.tags);
            warnings.extend(note.warnings.iter().filter(|_| !self.is_public).cloned());
        }
        slugs.sort_by_key(|(hash, _)| *hash);
        let (note_count, mut collisions) = (slugs.len(), BTreeMap::<_, Vec<&str>>::new());
        for (_, note) in slugs.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() > 1).flatten() {
            collisions.entry(&note.slug).or_default().push(&note.path);
        }
        collisions.retain(|_, paths| paths.len() > 1);
        let collision = |(slug, paths): (&&String, &Vec<&str>)| {
            format!("The slug \"{slug}\" is that of several notes: {}", paths.join(", "))
        };
        warnings.extend(collisions.iter().map(collision));
        let root = Some(self.root).filter(|root| !root.is_empty());
        let folders = Vec::from_iter(root.into_iter().chain(self.folders(self.root)));
        Overview {
            stats: Stats {
                note_count,
                folder_count: folders.len(),
                tag_count: tags.len(),
                collision_count: collisions.len(),
                warning_count: warnings.len(),
            },
            warnings,
            folders: with_folders.then(|| folders.into_iter().map(String::from).collect()),
            notes: with_notes.then(|| self.notes(self.root).map(brief).collect()),
        }
    }
}
