//! The vault's part of `/agents.md`.

use ngari_vault_api::rules::Rules;

use crate::field::{IF_MATCH, Place};
use crate::{ROUTES, Route};

fn row(route: &Route) -> String {
    let fields = route.fields().filter_map(|(field, place)| match place {
        Place::Body => Some(format!("`{}`", field.name)),
        Place::Query(name) => Some(format!("`?{name}`")),
        Place::Header(name) if field.name == IF_MATCH => Some(format!("`{name}:`")),
        _ => None,
    });
    format!(
        "| `{} {}` | {} | {} |",
        route.method,
        route.path,
        Vec::from_iter(fields).join(" "),
        route.about
    )
}

fn house_rules(rules: &Rules) -> Vec<String> {
    let mut lines = vec![match rules.agents_may_write_raw {
        true => "- An agent may send `rawMarkdown` or a `document`.".to_owned(),
        false => "- An agent sends a `document`, never `rawMarkdown`.".to_owned(),
    }];
    if let Some(guide) = &rules.publishing_guide {
        let path = guide.rsplit_once('@').map_or(&**guide, |(path, _)| path);
        lines.push(format!("- Before you create or update a note, read `{path}`, then send `x-nabu-publishing-guide-read: {guide}`."));
    }
    if let (Some(folder), Some(guide)) = (&rules.engineering_folder, &rules.engineering_guide) {
        let first = Vec::from_iter(
            rules.engineering_entrypoints.iter().map(|it| format!("`{folder}/{it}`")),
        )
        .join(", ");
        lines.push(format!("- Before you read anything else under `{folder}/`, read {first}, then send `x-nabu-engineering-guide-read: {guide}`."));
    }
    lines.extend(
        rules
            .continuity_folder
            .iter()
            .map(|it| format!("- Under `{it}/`, change only the notes that you wrote.")),
    );
    lines
}

pub fn guide(rules: &Rules) -> String {
    include_str!("guide.md")
        .replace("@ROUTES@", &Vec::from_iter(ROUTES.iter().map(row)).join("\n"))
        .replace("@BASE@", &rules.base)
        .replace("@RULES@", &house_rules(rules).join("\n"))
}
