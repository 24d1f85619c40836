//! The contacts of a CardDAV account, from a real Radicale.

use ngari_harness::{Node, Radicale, Web, eventually, response};
use serde_json::{Value, json};

use crate::assert_says;
use crate::connecting::CARD;

fn card(name: &str, address: &str) -> String {
    let uid = format!("UID:{}", address.replace('@', "-"));
    CARD.replace("Jo Marsh", name).replace("jo@marsh.example", address).replace("UID:jo", &uid)
}

fn reading(server: &Radicale) -> Node {
    let node = Node::start();
    node.set("contacts.url", &server.url());
    node.set("contacts.password", Radicale::PASSWORD);
    node
}

fn addresses_of(node: &Node, name: &str) -> Value {
    node.tool("find_contact", json!({ "name": name }))["result"]["contacts"][0]["emails"].clone()
}

#[test]
fn its_cards_are_confirmed_contacts_follow_the_server_and_go_with_the_account() {
    let server = Radicale::start();
    let others =
        (0..120).map(|number| card(&format!("Guest {number}"), &format!("g{number}@example.org")));
    server.put("people", &(String::from_iter(others) + CARD));
    server.put("collected", &card("Sam Stranger", "sam@example.net"));
    let mut node = reading(&server);
    eventually("they are read unasked", || addresses_of(&node, "Jo Marsh").get(0).map(drop));
    assert_eq!(node.run(&["accounts"]).ok()["accounts"][2]["detail"], "it has 121 cards");
    assert!(addresses_of(&node, "Sam Stranger").is_null());
    node.tool("send_email", json!({ "to": "Jo Marsh", "subject": "Rolls", "body": "Forty." })).ok();
    assert_eq!(node.pending()[0]["to"], "jo@marsh.example");

    server.put("people", &card("Jo Marsh", "jo@reed.example"));
    node.run(&["accounts"]).ok();
    drop(server);
    node.crash_and_restart();
    assert_says(&node.run(&["accounts"]).json.to_string(), "the contacts are disconnected");
    assert_says(&node.run(&["status"]).json.to_string(), "The contacts are disconnected");
    assert_eq!(addresses_of(&node, "Jo Marsh"), json!(["jo@reed.example"]));
    let nobody = node.result("find_contact", json!({ "name": "Kim" }));
    assert_says(&nobody["warning"].to_string(), "The contacts are disconnected");

    node.run(&["config", "unset", "contacts.url"]).ok();
    eventually("they are gone", || addresses_of(&node, "Jo Marsh").is_null().then_some(()));
}

#[test]
fn no_grant_reaches_them() {
    let server = Radicale::start();
    server.put("people", CARD);
    let node = reading(&server);
    node.add("own.vcf", card("Jo Reed", "jo@reed.example")).ok();
    node.run(&["accounts"]).ok();
    let tools = "find_contact,rag_search,memory_search,list_calendar";
    let scope = ["--tools", tools, "--folder", ".", "--memories", "--calendar-account"];
    let client = node.grant("desk", "mcp", &scope);
    let answers = [("find_contact", "name"), ("rag_search", "query")]
        .map(|(tool, field)| client.tool(tool, json!({ field: "Jo" })).to_string())
        .concat();
    assert!(answers.contains("jo@reed.example") && !answers.contains("marsh.example"), "{answers}");
    assert_eq!(addresses_of(&node, "Jo Marsh"), json!(["jo@marsh.example"]));
}

#[test]
fn a_book_that_comes_only_in_part_is_refused_whole() {
    let resource = |link: &str, properties: &str| {
        format!(
            "<response><href>{link}</href><propstat><prop>{properties}</prop>\
             <status>HTTP/1.1 200 OK</status></propstat></response>"
        )
    };
    let web = Web::start(move |request| {
        let resources = match request.body.contains("addressbook-multiget") {
            true => resource("/a.vcf", &format!("<c:address-data>{CARD}</c:address-data>")),
            false => [
                resource("/", "<resourcetype><collection/><c:addressbook/></resourcetype>"),
                resource("/a.vcf", "<getetag>1</getetag>"),
                resource("/b.vcf", "<getetag>2</getetag>"),
            ]
            .concat(),
        };
        let namespaces = r#"xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:carddav""#;
        response("207 Multi-Status", format!("<multistatus {namespaces}>{resources}</multistatus>"))
    });
    let node = Node::start();
    node.set("contacts.url", &web.url);
    assert_says(&node.run(&["accounts"]).json.to_string(), "the server did not give 1 card");
    assert!(addresses_of(&node, "Jo Marsh").is_null());
}
