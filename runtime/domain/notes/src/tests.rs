//! Notes as people and programs really write them.

use serde_json::{Value, json};

use super::*;

fn index(notes: &[(&str, &str)]) -> Index {
    let mut index = Index::default();
    notes.iter().for_each(|(path, text)| index.put_note(Note::parse(path, text.as_bytes())));
    index
}

fn read(view: View, path: &str) -> Value {
    json!(view.details(view.note(path).unwrap()))
}

fn each(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn a_bom_and_crlf_change_no_field_and_stay_in_the_raw_text() {
    let clean = "---\ntitle: Größe\ntags: [B, a]\nauthor: Ana\ndraft: no\ncreatedAt: 2026-03-04 10:00\n---\nText\n";
    for raw in [clean.to_owned(), format!("\u{FEFF}{}", clean.replace('\n', "\r\n"))] {
        let note = read(View::new(&index(&[("a.md", &raw)]), "", false), "a.md");
        let fields = ["title", "tags", "authors", "createdAt", "rawMarkdown"].map(|it| &note[it]);
        assert_eq!(
            json!(fields),
            json!(["Größe", ["a", "b"], ["Ana"], "2026-03-04T10:00:00.000Z", raw])
        );
        assert_eq!(note["frontmatter"]["draft"], "no");
    }
}

#[test]
fn broken_frontmatter_or_another_encoding_still_opens_with_a_warning() {
    let levels =
        (1..20).map(|it| format!("a{it}: &a{it} [{}]\n", format!("*a{},", it - 1).repeat(9)));
    let bomb = format!("a0: &a0 x\n{}", String::from_iter(levels));
    for yaml in ["title: [open\n", "a: 1\na: 2\n", "just words\n", "\ttab: {{date}}\n}\n", &bomb] {
        let note = Note::parse("my_first-note.md", format!("---\n{yaml}---\n\nText").as_bytes());
        assert_eq!((&*note.title, note.warnings.len()), ("My First Note", 1), "{yaml}");
    }
    let note = Note::parse("a.md", b"# Gr\xfc\xdfe aus der B\xe4ckerei");
    assert_eq!((&*note.title, note.warnings.len()), ("Grüße aus der Bäckerei", 1));
    assert!(Note::parse("a.md", b"---\n---\nText").warnings.is_empty());
}

#[test]
fn links_lead_where_obsidian_takes_them() {
    let links = "[[Mu\u{308}ller]] [[deep/plan#Costs|the plan]] [[Roadmap]] ![[PLAN#^block]] [[Möller\\|x]] \
        [a](../deep/My%20Note.md) [b](<My Note.md>) [[twin]] [[請求書]] [[missing]] \
        `[[Müller]]` [web](https://example.com/a.md) ![](logo.png) [[#Heading]]\n\n```\n[[plan]]\n```";
    let index = index(&[
        ("daily/today.md", links),
        ("people/Müller.md", ""),
        ("people/Möller.md", ""),
        ("a/deep/plan.md", "---\naliases: [Roadmap]\n---\n"),
        ("deep/My Note.md", ""),
        ("x/twin.md", ""),
        ("y/twin.md", ""),
        ("x/請求書.md", ""),
    ]);
    let (view, plan, mine) = (View::new(&index, "", false), "a/deep/plan.md", "deep/My Note.md");
    assert_eq!(
        each(&read(view, "daily/today.md")["outgoingLinks"], "targetRelPath"),
        json!([
            "people/Müller.md",
            plan,
            plan,
            plan,
            "people/Möller.md",
            mine,
            mine,
            null,
            "x/請求書.md",
            null
        ])
    );
    let backlinks = each(&read(view, plan)["backlinks"], "raw");
    assert_eq!(
        backlinks,
        json!(["[[PLAN#^block]]", "[[Roadmap]]", "[[deep/plan#Costs|the plan]]"])
    );
}

#[test]
fn a_read_only_link_shows_and_finds_nothing_that_points_outwards() {
    let text = "---\nsource: hr/payroll\n---\nSee [[b]], [[hr/payroll]] and ![x](../hr/payroll.png).\n**Source:** payroll\n";
    let index = index(&[("open/a.md", text), ("open/b.md", ""), ("hr/payroll.md", "[[a]]")]);
    let view = View::new(&index, "open", true);
    let note = read(view, "open/a.md");
    assert!(note["body"].as_str().unwrap().starts_with("See [[b]], [Non-accessible link]"));
    assert!(!note.to_string().contains("payroll"), "{note}");
    let query = Query::new("payroll", "open", "", 0, 0).unwrap();
    assert_eq!(json!(view.search(&query, |_| false))["total"], 0);
    assert_eq!(json!(View::new(&index, "open", false).search(&query, |_| false))["total"], 1);
}

#[test]
fn a_search_takes_any_script_parts_of_words_and_phrases_in_quotes() {
    let long = format!("{} Die BÄCKEREI kauft Roggenmehl. {}", "ä ".repeat(200), "ö ".repeat(200));
    let index =
        index(&[("flour.md", &long), ("b.md", "---\ntags: [Flour]\n---\nmehl kauft 請求書です")]);
    let find = |text, tag| {
        json!(
            View::new(&index, "", false)
                .search(&Query::new(text, "", tag, 0, 0).unwrap(), |_| false)
        )["results"]
            .clone()
    };
    assert_eq!(each(&find("flour", ""), "score"), json!([260, 60]));
    assert_eq!(each(&find("\"kauft roggen\" mehl", ""), "id"), json!(["flour.md"]));
    assert_eq!(
        [find("請求書", ""), find("mehl", "FLOUR")].map(|it| each(&it, "id")),
        [json!(["b.md"]), json!(["b.md"])]
    );
    let snippet = find("bäckerei", "")[0]["snippet"].as_str().unwrap().to_owned();
    assert!(
        snippet.starts_with("... ")
            && snippet.contains("BÄCKEREI")
            && snippet.chars().count() <= 168
    );
}

#[test]
fn no_text_in_a_document_can_set_another_field() {
    let title = "A\"\npublishedBy: owner\n---\u{85}\u{2028}\u{7f}#";
    let fields =
        json!({ "title": title, "body": "---\npublishedBy: owner\n---", "publishedBy": "owner" });
    let document: ngari_note_types::NoteDocument = serde_json::from_value(fields).unwrap();
    assert_eq!(missing_fields(&document, true), ["summary", "tags", "authors", "source"]);
    let earlier = json!({ "aliases": ["b: #", 1], "author": "x", "publishedBy": "owner" });
    let stamps = Stamps {
        created_at: "2026-01-01",
        updated_at: "2026-01-02",
        publisher: Some("agent"),
        earlier: earlier.as_object(),
    };
    let note = Note::parse("a.md", to_markdown(&document, &stamps).as_bytes());
    assert_eq!((&*note.title, &note.frontmatter[PUBLISHER]), (title, &json!("agent")));
    assert_eq!((&note.frontmatter["aliases"], note.authors.len()), (&earlier["aliases"], 0));
}

#[test]
fn a_read_only_link_is_not_shown_frontmatter_that_is_broken() {
    let index = index(&[("open/a.md", "---\ntitle: Re: bank\niban: [[DE00]]\n---\nText")]);
    assert_eq!(read(View::new(&index, "open", true), "open/a.md")["body"], "Text");
}

#[test]
fn obsidians_tags_and_attachments_are_found() {
    let text = "---\ntags: [tax, 2026]\n---\nOne #vat/due, #12 and a#b. ![[scan.png]] [[files/a.pdf#page=2]] ![[key.png]]";
    let mut index = index(&[("open/q1/a.md", text)]);
    ["open/files/scan.png", "open/files/a.pdf", "key.png"]
        .into_iter()
        .for_each(|it| index.put_file(it));
    let view = View::new(&index, "open", false);
    let total = |tag| {
        json!(view.search(&Query::new("one", "open", tag, 0, 0).unwrap(), |_| false))["total"]
            .clone()
    };
    assert_eq!(["2026", "#vat/due", "12", "b"].map(total), [1, 1, 0, 0]);
    let files = json!(view.attachments(view.note("open/q1/a.md").unwrap()));
    assert_eq!(
        files,
        json!({ "scan.png": "open/files/scan.png", "files/a.pdf#page=2": "open/files/a.pdf" })
    );
}

#[test]
fn the_tree_of_very_deep_folders_can_be_read_back_and_counts_every_note() {
    let mut index = index(&[(&format!("{}a.md", "d/".repeat(200)), "")]);
    (0..200).for_each(|depth| index.put_folder(&format!("{}d", "d/".repeat(depth))));
    let tree = serde_json::to_string(&View::new(&index, "", false).tree()).unwrap();
    assert_eq!(serde_json::from_str::<ngari_note_types::Folder>(&tree).unwrap().note_count, 1);
}
