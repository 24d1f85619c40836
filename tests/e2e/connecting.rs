//! An account is connected from its address, against stand-ins of the hosted providers.

use std::io::{BufRead, BufReader, Write};

use ngari_harness::{Browser, Node, Providers, Reply, among_providers, eventually};
use serde_json::{Value, json};

use crate::calendar::{MOVED, assert_has_the_lunches, spring};
use crate::{assert_says, bill, column};

pub(crate) const CARD: &str = "BEGIN:VCARD\r\nVERSION:3.0\r\nUID:jo\r\nFN:Jo Marsh\r\n\
                               N:Marsh;Jo;;;\r\nEMAIL:jo@marsh.example\r\nEND:VCARD\r\n";

fn invoice_mail(from: &str, number: &str) -> String {
    let headers = format!("From: {from}\nTo: a@example.org\nSubject: Invoice {number}");
    format!("{headers}\nMessage-ID: <{number}@example.org>\n\n{}\n", bill(number))
}

/// Gives the account a mail, and with `has_dav` a calendar and an address book.
pub(crate) fn stock(providers: &Providers, name: &str, has_dav: bool) {
    providers
        .order(name, json!({ "file": invoice_mail("mill@example.org", "M-1"), "in": "INBOX" }));
    if has_dav {
        providers.order(name, json!({ "put": MOVED, "as": "shop/" }));
        providers.order(name, json!({ "put": CARD, "as": "people/" }));
    }
}

fn find(owner: &Browser, address: &str) -> Value {
    owner.call("find_account", json!({ "address": address }))
}

/// Returns the approval, which has not been given.
fn ask_with_password(owner: &Browser, address: &str, password: &str) -> Value {
    let servers = &find(owner, address)["with_password"];
    let connection = json!({ "address": address, "servers": servers, "password": password });
    owner.call("connect_account", json!({ "password": connection }))
}

fn begin(owner: &Browser, address: &str, by_link: bool) -> Value {
    owner.call("begin_sign_in", json!({ "address": address, "by_link": by_link }))
}

fn approve_sign_in(owner: &Browser, prompt: &Value, pasted: Value) -> Value {
    let step = json!({ "id": prompt["id"], "pasted": pasted });
    eventually("it is signed in", || {
        (owner.call("continue_sign_in", step.clone()) == true).then_some(())
    });
    let connection = json!({ "id": prompt["id"], "calendar": true, "contacts": true });
    let approval = owner.call("connect_account", json!({ "sign_in": connection }));
    owner.approve(&approval);
    approval
}

fn sign_in_to_google(providers: &Providers, owner: &Browser) -> Value {
    let prompt = begin(owner, "owner@gmail.com", false);
    approve_sign_in(owner, &prompt, providers.order("google", json!({ "visit": prompt["url"] })))
}

fn sign_in_to_microsoft(providers: &Providers, owner: &Browser) -> Value {
    let prompt = begin(owner, "owner@firm.example", false);
    providers.order("microsoft", json!({ "allow_device": true }));
    approve_sign_in(owner, &prompt, Value::Null)
}

/// The test of each account that is set, by its name.
fn tests(owner: &Browser) -> Value {
    let checks = owner.call("check_accounts", Value::Null);
    let set = checks.as_array().unwrap().iter().filter(|it| !it["ok"].is_null());
    Value::Object(set.map(|it| (it["name"].as_str().unwrap().into(), it.clone())).collect())
}

#[track_caller]
fn assert_work(owner: &Browser, names: &[&str]) {
    let tests = tests(owner);
    assert_eq!(tests.as_object().unwrap().len(), names.len(), "{tests:#}");
    assert!(names.iter().all(|name| tests[name]["ok"] == true), "{tests:#}");
}

const ALL: [&str; 4] = ["mail", "sending", "calendar", "contacts"];

/// Returns the approval, once it is settled.
fn send(node: &Node, to: &str) -> Value {
    let asked = node.tool("send_email", json!({ "to": to, "subject": "Rolls", "body": "Forty." }));
    node.approve(asked.ok().text("approval_id")).json
}

#[track_caller]
fn assert_is_all_in_use(providers: &Providers, name: &str, node: &Node) {
    assert_eq!(
        column(&node.result("list_mail", json!({}))["mails"], "subject"),
        json!(["Invoice M-1"])
    );
    assert_has_the_lunches(node);
    assert_eq!(send(node, "Jo Marsh")["state"], "done");
    assert_eq!(providers.seen(name, "mail_to"), ["jo@marsh.example"]);
}

#[test]
fn an_address_and_a_password_connect_everything_with_one_approval_that_names_each_host() {
    among_providers(|providers| {
        stock(providers, "bakery", true);
        let node = providers.home().start();
        let owner = node.owner();
        let found = find(&owner, "owner@Bakery.example");
        assert_eq!(json!([found["source"], found["notes"]]), json!(["autoconfig", []]));

        let approval = ask_with_password(&owner, "owner@bakery.example", Providers::USUAL_PASSWORD);
        let heading = "owner@bakery.example at mail.bakery.example, cloud.bakery.example";
        assert_says(approval["subject"].as_str().unwrap(), heading);
        assert_eq!(node.pending().len(), 1);
        assert_work(&owner, &[]);
        assert_eq!(
            [providers.seen("bakery", "secret"), providers.seen("bakery", "authorization")]
                .concat(),
            [""; 0]
        );

        owner.approve(&approval);
        assert_work(&owner, &ALL);
        assert_is_all_in_use(providers, "bakery", &node);
        assert_eq!(providers.seen("bakery", "ehlo"), ["bakery.example"]);
        assert_says(&owner.call("hosts", Value::Null).to_string(), "Reading your contacts");
        let records = json!(node.records()).to_string();
        assert!(
            records.contains("account_looked_up") && !records.contains(Providers::USUAL_PASSWORD)
        );
    });
}

#[test]
fn dns_finds_a_hoster_or_a_known_provider_and_a_failure_is_not_called_an_absence() {
    among_providers(|providers| {
        stock(providers, "mill", true);
        let node = providers.home().start();
        let owner = node.owner();
        let found = find(&owner, "owner@mill.example");
        let servers = json!({
            "imap": "imaps://owner%40mill.example@mail.hoster.example:993",
            "smtp": "smtp://owner%40mill.example@mail.hoster.example:587",
            "calendar": "https://owner%40mill.example@dav.hoster.example/groupware/",
            "contacts": null,
        });
        assert_eq!(json!([found["source"], found["with_password"]]), json!(["srv", servers]));
        assert_says(&found["notes"].to_string(), "outside mill.example, to dav.hoster.example and");
        owner.approve(&ask_with_password(&owner, "owner@mill.example", Providers::USUAL_PASSWORD));
        assert_work(&owner, &ALL[..3]);

        let mut servers = servers;
        servers["smtp"] = "smtps://other@mail.hoster.example".into();
        let asked = json!({ "address": "owner@mill.example", "servers": servers, "password": "a" });
        let approval = owner.call("connect_account", json!({ "password": asked }));
        assert_says(approval["subject"].as_str().unwrap(), "mail.hoster.example (as other)");

        let found = find(&owner, "owner@shop.example");
        assert_eq!(json!([found["source"], found["provider"]]), json!(["mx", "Google"]));
        for (address, words) in [
            ("a@nowhere.example", "does not say where its mail servers are"),
            ("a@localhost", "does not say where its mail servers are"),
            ("a@broken.example", "could not be looked up"),
            ("nobody", "address"),
        ] {
            node.run(&["accounts", "find", address]).fails(words);
        }
    });
}

#[test]
fn only_a_proven_owner_starts_a_lookup() {
    among_providers(|providers| {
        let node = providers.home().start();
        let owner = node.owner();
        let address = json!({ "address": "owner@bakery.example" });
        assert_says(&node.login().attempt("find_account", address).text, "unconfirmed");
        let mut without_pin = node.command(&["accounts", "find", "owner@bakery.example"]);
        assert!(!without_pin.env_remove("NGARI_PIN").output().unwrap().status.success());
        let names = || providers.order("bakery", json!({ "tell": "names" })).to_string();
        assert!(!names().contains("bakery"), "{}", names());
        find(&owner, "owner@bakery.example");
        assert_says(&names(), "autoconfig.bakery.example");
    });
}

#[test]
fn each_refusal_says_what_that_provider_wants_and_doing_it_mends_it() {
    among_providers(|providers| {
        let node = providers.home().start();
        let owner = node.owner();
        for (name, address, wanted) in [
            ("gmx", "owner@gmx.de", "GMX keeps IMAP off"),
            ("web.de", "owner@web.de", "WEB.DE keeps IMAP off"),
        ] {
            owner.approve(&ask_with_password(&owner, address, Providers::USUAL_PASSWORD));
            assert_says(&tests(&owner)["mail"]["error"]["next_step"].to_string(), wanted);
            providers.order(name, json!({ "set": "is_imap_on", "to": true }));
            assert_work(&owner, &ALL[..2]);
        }

        owner.approve(&ask_with_password(&owner, "owner@gmail.com", Providers::USUAL_PASSWORD));
        assert_says(&send(&node, "me")["error"].to_string(), "app password");
        owner.approve(&ask_with_password(&owner, "owner@gmail.com", Providers::APP_PASSWORD));
        assert_work(&owner, &ALL[..2]);
        node.set(
            "calendar.url",
            "https://owner%40gmail.com@apidata.googleusercontent.com/caldav/v2/",
        );
        node.set("calendar.password", Providers::APP_PASSWORD);
        assert_says(node.tool("list_calendar", spring()).text("text"), "take only a sign-in");

        node.set("mail.imap", "imaps://owner%40firm.example:secret@outlook.office365.com");
        node.set("mail.smtp", "smtp://owner%40firm.example:secret@smtp.office365.com");
        let found = tests(&owner);
        for name in &ALL[..2] {
            assert_says(&found[name]["detail"].to_string(), "Microsoft takes no passwords");
        }

        stock(providers, "fastmail", true);
        owner.approve(&ask_with_password(&owner, "owner@fastmail.com", Providers::USUAL_PASSWORD));
        let found = tests(&owner);
        for name in ALL {
            assert_says(&found[name]["detail"].to_string(), "Fastmail wants an app password");
        }
        owner.approve(&ask_with_password(&owner, "owner@fastmail.com", Providers::APP_PASSWORD));
        assert_work(&owner, &ALL);
        assert_is_all_in_use(providers, "fastmail", &node);
    });
}

#[test]
fn iclouds_other_hosts_get_nothing_until_the_owner_allows_them() {
    among_providers(|providers| {
        stock(providers, "icloud", true);
        let node = providers.home().start();
        let owner = node.owner();
        owner.approve(&ask_with_password(&owner, "owner@icloud.com", Providers::APP_PASSWORD));
        let found = tests(&owner);
        let changes = ["calendar", "contacts"].map(|name| {
            let fields = &found[name]["error"]["fields"];
            json!([fields["setting"], fields["hosts"]])
        });
        assert_eq!(changes[0], json!(["calendar.other_hosts", "p42-caldav.icloud.com"]));
        assert!(!providers.seen("icloud", "host").iter().any(|host| host.starts_with("p42-")));

        owner.approve(&owner.call("request", json!({ "settings": changes })));
        assert_work(&owner, &ALL);
        assert_is_all_in_use(providers, "icloud", &node);
        assert_says(&owner.call("hosts", Value::Null).to_string(), "p42-contacts.icloud.com");
    });
}

#[test]
fn a_feed_of_any_name_is_read_and_a_bare_server_is_found_by_its_well_known_address() {
    among_providers(|providers| {
        ["icloud", "bakery"].into_iter().for_each(|name| stock(providers, name, true));
        let node = providers.home().start();
        for feed in [
            "webcal://p42-caldav.icloud.com/published/2/MTIzNDU2",
            "https://cloud.bakery.example/remote.php/dav/public-calendars/x7Kq?export",
        ] {
            node.set("calendar.url", feed);
            assert_has_the_lunches(&node);
        }
        node.set("calendar.url", "https://mill.example/calendar");
        node.tool("list_calendar", spring()).fails("is no published calendar");
        node.set("calendar.url", "https://owner%40bakery.example@cloud.bakery.example");
        node.set("calendar.password", "wrong");
        node.tool("list_calendar", spring()).fails("the login was refused");
        node.set("calendar.password", Providers::USUAL_PASSWORD);
        assert_has_the_lunches(&node);
    });
}

#[test]
fn a_microsoft_account_signs_in_by_a_code_sends_and_keeps_each_rotated_token() {
    among_providers(|providers| {
        stock(providers, "microsoft", false);
        let mut node = providers.home().start();
        let owner = node.owner();
        let found = find(&owner, "owner@firm.example");
        assert_eq!(
            json!([found["provider"], found["with_password"]]),
            json!(["Microsoft 365", null])
        );

        let declined = begin(&owner, "owner@firm.example", false);
        assert_eq!(declined["user_code"], "FLOUR-42");
        let early =
            json!({ "sign_in": { "id": declined["id"], "calendar": true, "contacts": true } });
        assert_says(&owner.attempt("connect_account", early).text, "has not finished");
        providers.order("microsoft", json!({ "allow_device": false }));
        eventually("it is declined", || {
            let answer = owner.attempt("continue_sign_in", json!({ "id": declined["id"] }));
            answer.text.contains("was declined at Microsoft").then_some(())
        });

        let approval = sign_in_to_microsoft(providers, &owner);
        assert_work(&owner, &ALL[..2]);
        for _ in 0..2 {
            providers.order("microsoft", json!({ "end": "access_tokens" }));
            assert_eq!(send(&node, "jo@marsh.example")["state"], "done");
            node.crash_and_restart();
        }
        assert_eq!(providers.seen("microsoft", "mail_to").len(), 2);
        let told =
            json!([approval, node.records(), node.run(&["config", "list"]).json]).to_string();
        assert!(!told.contains("refresh-") && !told.contains("access-"));

        providers.order("microsoft", json!({ "set": "is_smtp_on", "to": false }));
        let refused = send(&node, "jo@marsh.example");
        assert_eq!(refused["state"], "failed");
        assert_says(&refused["error"].to_string(), "Authenticated SMTP");
        providers.order("microsoft", json!({ "set": "is_imap_on", "to": false }));
        assert_says(&node.run(&["accounts"]).json.to_string(), "Microsoft wants IMAP turned on");
    });
}

#[test]
fn a_google_account_signs_in_by_a_link_and_its_token_goes_only_to_the_hosts_that_were_approved() {
    among_providers(|providers| {
        stock(providers, "google", true);
        let node = providers.home().start();
        let owner = node.owner();
        let prompt = begin(&owner, "owner@gmail.com", false);
        let without_mail =
            json!({ "visit": prompt["url"], "withhold": "https://mail.google.com/" });
        for (pasted, words) in [
            (prompt["url"].clone(), "not the address at which the sign-in ends"),
            (providers.order("google", without_mail), "no lasting access to mail"),
        ] {
            let step = json!({ "id": prompt["id"], "pasted": pasted });
            assert_says(&owner.attempt("continue_sign_in", step).text, words);
        }

        let approval = sign_in_to_google(providers, &owner);
        let hosts = "smtp.gmail.com, apidata.googleusercontent.com, www.googleapis.com";
        assert_says(approval["subject"].as_str().unwrap(), hosts);
        assert_work(&owner, &ALL);
        providers.order("google", json!({ "end": "access_tokens" }));
        assert_is_all_in_use(providers, "google", &node);

        node.set("calendar.url", "https://owner%40gmail.com@cloud.bakery.example/");
        node.set("mail.smtp", "smtps://owner%40gmail.com@mail.bakery.example");
        assert_says(&tests(&owner)["sending"].to_string(), "no password is kept");
        node.set("mail.oauth_hosts", "cloud.bakery.example, mail.bakery.example");
        assert_says(&tests(&owner)["mail"].to_string(), "mail.oauth_token is not set");
        assert!(!providers.seen("bakery", "path").is_empty());
        assert_eq!(
            [providers.seen("bakery", "secret"), providers.seen("bakery", "authorization")]
                .concat(),
            [""; 0]
        );
    });
}

#[test]
fn a_dropped_line_is_not_called_a_revoked_sign_in_and_a_new_sign_in_mends_a_revoked_one() {
    among_providers(|providers| {
        stock(providers, "google", true);
        let node = providers.home().start();
        let owner = node.owner();
        sign_in_to_google(providers, &owner);
        assert_work(&owner, &ALL);
        let kinds = || {
            let found = tests(&owner);
            ALL.map(|name| found[name]["error"]["kind"].clone())
        };

        providers.order("google", json!({ "set": "drops_token_requests", "to": true }));
        providers.order("google", json!({ "end": "access_tokens" }));
        assert_eq!(kinds(), ["account.sign_in_unavailable"; 4]);
        providers.order("google", json!({ "set": "drops_token_requests", "to": false }));
        assert_work(&owner, &ALL);

        providers.order("google", json!({ "end": "refresh_tokens" }));
        assert_eq!(kinds(), ["account.sign_in_ended"; 4]);
        assert_says(&node.run(&["status"]).json.to_string(), "Sign in again");
        let unsent = send(&node, "Jo Marsh");
        assert_eq!(unsent["state"], "failed");
        assert_says(&unsent["error"].to_string(), "after seven days");

        sign_in_to_google(providers, &owner);
        assert_work(&owner, &ALL);
        assert_is_all_in_use(providers, "google", &node);
    });
}

#[test]
fn gmails_archive_is_read_and_its_inbox_sent_mail_and_drafts_do_not_come_again_through_it() {
    among_providers(|providers| {
        for (from, number, folder) in [
            ("mill@example.org", "M-1", "INBOX"),
            ("mill@example.org", "M-2", "[Gmail]/All Mail"),
            ("alias@example.org", "S-1", "[Gmail]/Sent Mail"),
            ("alias@example.org", "D-1", "[Gmail]/Drafts"),
        ] {
            providers.order("google", json!({ "file": invoice_mail(from, number), "in": folder }));
        }
        let node = providers.home().start();
        ["mill@example.org", "alias@example.org"]
            .into_iter()
            .for_each(|it| node.confirm_sender(it));
        let owner = node.owner();
        owner.approve(&ask_with_password(&owner, "owner@gmail.com", Providers::APP_PASSWORD));
        assert_work(&owner, &ALL[..2]);
        eventually("all is fetched", || {
            (providers.seen("google", "fetched").len() >= 3).then_some(())
        });
        assert_eq!(column(&node.summary("last week")["invoices"], "number"), json!(["M-1", "M-2"]));
        assert_eq!(providers.seen("google", "fetched").len(), 3);
    });
}

#[test]
fn a_total_says_so_while_the_archive_cannot_be_read_and_is_whole_afterwards() {
    among_providers(|providers| {
        stock(providers, "bakery", true);
        let archived = invoice_mail("mill@example.org", "M-2");
        providers.order("bakery", json!({ "file": archived, "in": "Archive" }));
        providers.order("bakery", json!({ "set": "drops_in_the_archive", "to": true }));
        let node = providers.home().start();
        node.confirm_sender("mill@example.org");
        let owner = node.owner();
        owner.approve(&ask_with_password(
            &owner,
            "owner@bakery.example",
            Providers::USUAL_PASSWORD,
        ));
        assert_eq!(tests(&owner)["mail"]["ok"], false);
        let summary = node.summary("last week");
        assert_eq!(summary["count"], 1);
        assert_says(&summary["warning"].to_string(), "The archive folder may hold mail");

        providers.order("bakery", json!({ "set": "drops_in_the_archive", "to": false }));
        assert_work(&owner, &ALL);
        assert_eq!(node.summary("last week")["count"], 2);
    });
}

#[test]
fn a_sign_in_at_the_command_line_waits_for_the_code_or_takes_the_pasted_address() {
    among_providers(|providers| {
        let node = providers.home().start();
        let by_code = node.begin(&["accounts", "connect", "owner@firm.example"]);
        let is_polled =
            || providers.seen("microsoft", "path").iter().any(|it| it.ends_with("token"));
        eventually("the node waits for the owner", || is_polled().then_some(()));
        providers.order("microsoft", json!({ "allow_device": true }));
        let output = by_code.wait_with_output().unwrap();
        assert_says(&String::from_utf8_lossy(&output.stderr), "type the code FLOUR-42");
        node.approve(Reply::of(output).ok().text("id")).ok();
        node.run(&["accounts"]).ok();

        stock(providers, "google", true);
        let mut by_link = node.begin(&["accounts", "connect", "owner@gmail.com"]);
        let mut said = BufReader::new(by_link.stderr.take().unwrap()).lines().map(Result::unwrap);
        let link = said.find(|line| line.starts_with("https://accounts.google.com/")).unwrap();
        let last_page = providers.order("google", json!({ "visit": link }));
        writeln!(by_link.stdin.take().unwrap(), "{}", last_page.as_str().unwrap()).unwrap();
        node.approve(Reply::of(by_link.wait_with_output().unwrap()).ok().text("id")).ok();
        assert_eq!(node.run(&["accounts"]).ok().list("accounts").len(), ALL.len());
    });
}

#[test]
fn the_client_id_is_a_setting_and_the_command_line_connects_too() {
    among_providers(|providers| {
        let node = providers.bare_home().start();
        node.run(&["accounts", "connect", "owner@firm.example"]).fails("signin.microsoft_client");
        let found = node.run(&["accounts", "find", "owner@gmail.com"]).ok();
        assert!(found["with_sign_in"].is_null());
        assert_says(&found["notes"].to_string(), "signin.google_client");
        node.set("signin.microsoft_client", "mistyped");
        node.run(&["accounts", "connect", "owner@firm.example"])
            .fails("does not accept the client id");

        let password = format!("{}\n", Providers::APP_PASSWORD);
        let asked =
            node.run_with_input(&["accounts", "connect", "owner@gmail.com"], &password).ok();
        assert_eq!((asked.text("state"), providers.seen("google", "secret").len()), ("pending", 0));
        node.approve(asked.text("id")).ok();
        assert_eq!(
            column(&node.run(&["accounts"]).ok()["accounts"], "ok"),
            json!([true, null, true])
        );

        node.set("signin.microsoft_client", "microsoft-client");
        let owner = node.owner();
        let prompt = begin(&owner, "owner@firm.example", true);
        approve_sign_in(
            &owner,
            &prompt,
            providers.order("microsoft", json!({ "visit": prompt["url"] })),
        );
        assert_work(&owner, &ALL[..2]);

        node.set("signin.google_client", "google-client");
        node.set("signin.google_secret", "google-secret");
        stock(providers, "google", true);
        sign_in_to_google(providers, &owner);
        assert_work(&owner, &ALL);
    });
}
