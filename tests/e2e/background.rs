//! Files are read in the background, and only as far as a change makes that necessary.

use std::fs;

use ngari_harness::{Node, children_of, eventually, signal};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::limits::files::pdf_of_forms;
use crate::{assert_says, column, invoices};

/// The processor time, in clock ticks, of the node's children that have ended. Those are its jobs.
fn time_of_jobs(node: &Node) -> u64 {
    let stat = fs::read_to_string(format!("/proc/{}/stat", node.pid())).unwrap();
    let fields = stat.rsplit_once(')').unwrap().1.split_whitespace();
    fields.skip(13).take(2).map(|it| it.parse::<u64>().unwrap()).sum()
}

/// The process of the job that is reading a file of that name.
#[track_caller]
fn job_reading(node: &Node, name: &str) -> u32 {
    eventually("a job reads the file", || {
        children_of(node.pid()).into_iter().map(|(pid, _)| pid).find(|pid| {
            let variables = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
            String::from_utf8_lossy(&variables).contains(name)
        })
    })
}

#[test]
fn a_file_that_is_still_being_read_holds_up_no_question_and_is_owned_up_to() {
    let node = Node::start();
    node.add("invoices.csv", invoices(2)).ok();
    node.write("state/vault/private/slow.pdf", pdf_of_forms(12));
    node.write("state/vault/shared/a.md", "Ovens");
    node.run(&["documents", "list"]).ok();
    let job = job_reading(&node, "slow.pdf");
    signal(job, Signal::SIGSTOP);

    node.add("b.md", "Mixers").ok();
    let summary = &node.tool("invoice_summary", json!({ "period": "last week" })).ok()["result"];
    assert_eq!(json!([summary["count"], summary["still_reading"]]), json!([2, true]));
    assert_says(summary["warning"].as_str().unwrap(), "not been read yet");
    let found = &node.tool("rag_search", json!({ "query": "mixers" })).ok()["result"];
    assert_eq!(column(&found["passages"], "source"), json!(["b.md"]));
    assert_says(found["warning"].as_str().unwrap(), "not been read yet");
    let elsewhere = node.result("rag_search", json!({ "query": "mixers", "folder": "other" }));
    assert_eq!(elsewhere["warning"], Value::Null);
    assert_says(node.service("agent")["note"].as_str().unwrap(), "of 4 files done");
    let listed = node.run(&["documents", "list"]).ok();
    assert_eq!(
        listed.list("documents").iter().find(|it| it["unread"] == true).unwrap()["path"],
        "private/slow.pdf"
    );

    node.run(&["documents", "remove", "private"]).ok();
    signal(job, Signal::SIGKILL);
    assert_eq!(node.summary("last week")["warning"], Value::Null);
    assert_eq!(node.search("ovens").len(), 1);
}

fn mail_with_a_scan(node: &Node) -> Vec<u8> {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let bill = crate::bill("S-1").replace("INVOICE\n", "INVOICE\nBill to: Corner Shop Ltd\n");
    let scan = fs::read(crate::formats::scan(node, &bill, "scan.png")).unwrap();
    let start = "From: mill@example.org\nSubject: Flour\nContent-Type: image/png; name=scan.png\n\
                 Content-Disposition: attachment\nContent-Transfer-Encoding: base64\n\n";
    (start.to_owned() + &BASE64_STANDARD.encode(scan)).into()
}

#[test]
fn a_new_setting_or_a_new_inode_changes_the_figures_with_no_second_ocr() {
    let mut node = Node::start();
    node.add("scan.eml", mail_with_a_scan(&node)).ok();
    node.add("unsure.txt", "Date,Number,Total\n03/04/2026,U-1,1.00 EUR\n").ok();
    let before = node.summary("all time");
    assert_eq!(column(&before["invoices"], "number"), json!(["S-1"]));
    let with_ocr = time_of_jobs(&node);

    // As a restore does, this gives the file a new inode.
    node.stop(Signal::SIGTERM);
    fs::copy(node.path("state/vault/scan.eml"), node.path("copy")).unwrap();
    fs::rename(node.path("copy"), node.path("state/vault/scan.eml")).unwrap();
    node.start_again();
    assert_eq!(node.summary("all time")["invoices"], before["invoices"]);

    node.set("invoices.date_order", "day-first");
    node.set("owner.business", before["invoices"][0]["party"].as_str().unwrap());
    let after = node.summary("all time");
    assert_eq!(column(&after["invoices"], "number"), json!(["U-1"]));
    assert_eq!(column(&after["issued"]["invoices"], "number"), json!(["S-1"]));
    assert!(time_of_jobs(&node) * 3 < with_ocr, "OCR takes far more work than all other jobs");
}

#[test]
fn a_file_that_kills_the_agent_twice_is_set_aside_and_named_and_later_files_are_read() {
    let node = Node::start();
    let heavy = pdf_of_forms(12).replace("trailer", &("\n".repeat(5 << 20) + "trailer"));
    node.write("state/vault/a-heavy.pdf", &heavy);
    node.write("state/vault/b.csv", invoices(2));
    node.run(&["documents", "list"]).ok();
    for _ in 0..2 {
        let job = job_reading(&node, "a-heavy.pdf");
        signal(job, Signal::SIGSTOP);
        signal(node.pid_of("agent"), Signal::SIGKILL);
        signal(job, Signal::SIGKILL);
        eventually("the job is gone", || {
            (!fs::exists(format!("/proc/{job}")).unwrap()).then_some(())
        });
    }
    node.wait_until_ready();
    let summary = node.summary("last week");
    assert_eq!(
        json!([summary["count"], summary["left_out"][0]["source"]]),
        json!([2, "a-heavy.pdf"])
    );
    assert_says(&summary["left_out"].to_string(), "set aside");
    assert_says(&node.run(&["status"])["warnings"].to_string(), "a-heavy.pdf");

    let mut again = node.begin(&["documents", "add", &node.write("a-heavy.pdf", &heavy)]);
    signal(job_reading(&node, "a-heavy.pdf"), Signal::SIGKILL);
    again.wait().unwrap();
}

#[test]
fn the_limit_on_rows_holds_for_a_mail_as_a_whole() {
    let table = |name: usize, rows: usize| {
        let rows: String =
            (0..rows).map(|it| format!("2026-03-04,{name}-{it},1.00 EUR\n")).collect();
        format!(
            "--b\nContent-Type: text/csv; name={name}.csv\nContent-Disposition: attachment\n\nDate,Number,Total\n{rows}\n"
        )
    };
    // An invoice weighs 1 KiB and a little for its text, and a mail may weigh 64 MiB.
    let tables =
        [table(1, 21_000), table(2, 21_000), table(3, 21_000), table(4, 2000), table(5, 1)];
    let start =
        "From: a@example.org\nSubject: Tables\nContent-Type: multipart/mixed; boundary=b\n\n";
    let node = Node::start();
    let added =
        &node.add("tables.eml", format!("{start}{}--b--\n", tables.concat())).ok()["files"][0];
    assert_eq!(added["invoices"], 63_001);
    let [left_out] = &added["left_out"].as_array().unwrap()[..] else { panic!("{added:#}") };
    assert_says(left_out.as_str().unwrap(), "attachment 4.csv: it has more rows or text");
}
