//! Derives the console's TypeScript types from the Rust types that cross to it.
//!
//! `ts-rs` is only in the tests' build. After a change to such a type, write the file again with
//! `NGARI_RECORD=1 tests/run unit typescript`.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};
use std::fs;

use ngari_agent_api::console_calls::{ConversationTitle, Exchange, Opened, ToolSummary};
use ngari_agent_api::grants::{Grant, Issued};
use ngari_agent_api::listings::{AccountCheck, Listed, Memory, Routine};
use ngari_agent_api::requests::{Added, Event, ToolOutcome, Turn};
use ngari_agent_api::trash::{Deletion, RestoreReport};
use ngari_approval_api::connecting::{FoundAccount, SignInPrompt};
use ngari_approval_api::owner::{Decision, Setting};
use ngari_approvals::{Approval, peers};
use ngari_audit::Verdict;
use ngari_courier_api::release::Host;
use ngari_notary_api::owner_commands::Tls;
use ngari_notary_api::recovery::Restored;
use ngari_somewhere_api::market::Holdings;
use ngari_supervisor_api::status::Gauges;
use ngari_update_api::installs::UpdateStatus;
use ngari_vault_api::answers::{Agents, Listing, Preview, Spaces};
use regex::Regex;
use serde_json::Value;
use ts_rs::{Config, TS, TypeVisitor};

use super::activity::Activity;
use super::{calls, door};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/web/types/generated.d.ts");

/// Collects the declaration of each type that it visits, and of all that those refer to.
struct Declarations {
    config: Config,
    visited: HashSet<TypeId>,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.visited.insert(TypeId::of::<T>()) {
            return;
        }
        // Numbers, lists and the like have no declaration.
        if T::output_path().is_some() {
            let (name, declaration) = (T::ident(&self.config), T::decl(&self.config));
            let earlier = self.by_name.insert(name.clone(), declaration.clone());
            assert!(earlier.is_none_or(|it| it == declaration), "two types are named {name}");
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}

/// An interface that has the type of each call's answer.
macro_rules! answers {
    ($declarations:ident, $interface:literal { $($call:ident -> $answer:ty,)+ }) => {{
        let mut members = String::new();
        $(
            $declarations.visit::<$answer>();
            let answer = <$answer>::name(&$declarations.config);
            members += &format!("  {}: {answer};\n", stringify!($call));
        )+
        format!("interface {} {{\n{members}}}\n", $interface)
    }};
}

fn generated() -> String {
    let mut all = Declarations {
        config: Config::new().with_large_int("number"),
        visited: HashSet::new(),
        by_name: BTreeMap::new(),
    };
    calls::declare_calls(&mut all);
    door::declare_calls(&mut all);
    let door = answers!(all, "DoorAnswers" {
        look -> door::Door,
        log_in -> (),
        log_out -> (),
        knock -> Approval,
        show -> Approval,
        approve -> Decision,
        deny -> Decision,
        claim -> (),
        reset -> (),
    });
    let console = answers!(all, "ConsoleAnswers" {
        pulse -> calls::Pulse,
        converse -> Exchange,
        conversations -> Vec<ConversationTitle>,
        conversation -> Vec<Exchange>,
        forget_conversation -> (),
        read_link -> String,
        tools -> Vec<ToolSummary>,
        tool -> ToolOutcome,
        approvals -> Vec<Approval>,
        approval -> Approval,
        attachment -> ngari_rendering::File,
        approve -> Decision,
        approve_together -> Vec<Decision>,
        edit_mail -> Approval,
        retry_mail -> Approval,
        deny -> Decision,
        select -> Approval,
        request -> Approval,
        books -> ngari_books::Overview,
        export_books -> super::exports::Download,
        questions -> ngari_books::Questions,
        reply -> (),
        source -> Opened,
        correct -> (),
        documents -> Vec<Listed>,
        remove_documents -> Vec<String>,
        trash -> Vec<Deletion>,
        restore_document -> RestoreReport,
        empty_trash -> Approval,
        note -> calls::RenderedNote,
        memories -> Vec<Memory>,
        endorse -> Approval,
        forget -> Memory,
        due_reminders -> Vec<ngari_agent_api::listings::Reminder>,
        activity -> Activity,
        verify -> Verdict,
        receipt -> calls::Verified,
        export_log -> String,
        grants -> Vec<Grant>,
        add_grant -> Issued,
        revoke_grant -> Grant,
        peers -> Vec<peers::Listed>,
        add_peer -> Approval,
        remove_peer -> peers::Peer,
        routines -> Vec<Routine>,
        add_routine -> Approval,
        run_routine -> Turn,
        remove_routine -> Routine,
        somewhere -> Value,
        settings -> Vec<Setting>,
        check_accounts -> Vec<AccountCheck>,
        find_account -> FoundAccount,
        begin_sign_in -> SignInPrompt,
        continue_sign_in -> bool,
        connect_account -> Approval,
        gauges -> Gauges,
        hosts -> Vec<Host>,
        tls -> Tls,
        show_fingerprint -> (),
        update_status -> Option<UpdateStatus>,
        change_password -> (),
        new_recovery_code -> String,
        confirm_recovery_code -> (),
        back_up -> String,
    });
    // The turn's stream, the uploads, and the part of `Opened` that a job writes.
    all.visit::<(Event, Added, Restored, ngari_readings::Glimpse)>();
    // What the call `somewhere` answers, which depends on what it asks.
    all.visit::<(ngari_somewhere_api::Membership, ngari_somewhere_api::Line, Holdings)>();
    // The result of the tool `list_mail`.
    all.visit::<ngari_correspondence::Listing>();
    // The vault's own routes.
    all.visit::<(Listing, ngari_note_types::Findings, Preview, Spaces, Agents)>();

    // Without the comments, rewording one does not change the file.
    let comment = Regex::new(r"(?s)\s*/\*\*.*?\*/\s*").unwrap();
    let mut text =
        "// Written by src/console/typescript.rs from the Rust types. Do not edit it.\n\n"
            .to_owned();
    for declaration in all.by_name.values() {
        text += &Vec::from_iter(comment.replace_all(declaration, " ").split_whitespace()).join(" ");
        text.push('\n');
    }
    format!("{text}\n{door}\n{console}")
}

#[test]
fn the_consoles_types_are_those_of_the_rust_types() {
    let current = generated();
    if std::env::var_os("NGARI_RECORD").is_some() {
        fs::write(FILE, &current).unwrap();
    }
    let is_current = fs::read_to_string(FILE).unwrap() == current;
    assert!(is_current, "{FILE} is out of date. Run this test with NGARI_RECORD=1.");
}
