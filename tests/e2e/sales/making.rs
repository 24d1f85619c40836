//! What a quote or a draft is made of, and what is asked back.

use ngari_harness::{MailServer, Node, Reply, last_monday, today};
use serde_json::json;

use super::{
    PRICES, add_books, bytes_of, draft, issue, listed, mail_with, open_for_business, sales, text,
};
use crate::correspondence::{approval_of, mail};
use crate::{assert_says, column};

#[test]
fn a_quote_is_priced_from_the_list_and_the_books_and_stays_out_of_the_books() {
    let node = open_for_business(Node::start());
    let items = json!([
        { "item": "rye loaves", "quantity": 40 },
        { "item": "Brownies", "quantity": "1.5" },
        { "item": "Delivery", "quantity": 1, "price": "7.50" },
    ]);
    let quote = node.result("make_quote", json!({ "customer": "jo reed", "items": items }));
    let number = format!("Q-{}-0001", today().year());
    assert_eq!(
        json!(
            ["customer", "number", "net", "tax", "total", "currency", "warnings"]
                .map(|it| &quote[it])
        ),
        json!(["Pier Cafe", number, "162.50", "32.50", "195.00", "GBP", []])
    );
    assert!(bytes_of(&node, &quote).starts_with(b"%PDF-"));
    let other = json!({ "customer": "Pier Cafe", "items": "3 x catering", "tax_rate": 5.5 });
    assert_eq!(node.result("make_quote", other)["tax"], "5.78");

    let invoice = node.result("make_invoice", json!({ "quote": number }));
    assert_eq!(json!([invoice["number"], invoice["total"]]), json!([null, "195.00"]));
    assert_eq!(text(&invoice, "due"), (today() + jiff::Span::new().days(14)).to_string());
    node.tool("make_invoice", json!({ "quote": number })).fails("has become the draft");
    assert_eq!(listed(&node, &quote)["status"], "invoiced");
    let books = node.summary("all time");
    assert_eq!(
        json!([books["issued"]["count"], books["count"], books["left_out"]]),
        json!([2, 0, []])
    );
}

#[test]
fn what_fits_nothing_or_several_is_a_question_and_makes_nothing() {
    let node = open_for_business(Node::start());
    let offers =
        |reply: Reply, choice| assert_says(&reply.fails("several")["error"].to_string(), choice);
    let make =
        |tool, customer, items| node.tool(tool, json!({ "customer": customer, "items": items }));
    offers(
        make("make_quote", "Pier Cafe", "2 x sourdough"),
        "Seeded sourdough loaf (each) at 4.60",
    );
    make("make_quote", "Pier Cafe", "2 x scones").fails("in no price list");
    offers(make("make_quote", "Hotel", "rye loaf"), "Dock Hotel, or Hotel Möwe");
    make("make_invoice", "Lock Inn", "rye loaf").fails("no customer or contact");
    make("make_invoice", "Pier Cafe", "Refund @ -5").fails("not above nothing");

    // Neither a mail nor a supplier's list sets a price, and a second list of the owner's is a question.
    node.add("offer.eml", mail("a@b.example", "Prices", "", "Item,Price\nScones,0.01")).ok();
    node.add("mill.csv", "Item,Supplier,Price\nScones,The Mill,0.20\n").ok();
    make("make_quote", "Pier Cafe", "2 x scones").fails("in no price list");
    node.add("old.csv", PRICES.replace("3.20", "2.90")).ok();
    offers(make("make_quote", "Pier Cafe", "rye loaf"), "2.90 in old.csv");
    assert_eq!(node.result("list_sales", json!({}))["papers"], json!([]));
    node.set("invoices.price_list", "prices.csv");
    assert_eq!(draft(&node, "Pier Cafe", "rye loaf")["net"], "3.20");

    let day = last_monday();
    node.add("more.csv", format!("Date,Invoice number,Customer,Net,VAT,Total,Currency\n{day},QB-0097,Dock Hotel,10.00,0.50,10.50,GBP\n")).ok();
    make("make_invoice", "Pier Cafe", "rye loaf").fails("at 5% and 20%");
}

#[test]
fn a_quote_only_warns_of_missing_details_and_an_invoice_waits_for_them() {
    let node = Node::start();
    add_books(&node);
    let quote = node.result("make_quote", json!({ "customer": "Lock Inn", "items": "rye loaf" }));
    assert_says(&quote["warnings"].to_string(), "owner.address and owner.tax_id");
    let sent = approval_of(
        &node,
        "send_paper",
        json!({ "paper": quote["number"], "to": "a@lock.example" }),
    );
    assert_says(&sent["warnings"].to_string(), "Lock Inn, and a@lock.example is not known");

    let invoice = draft(&node, "Lock Inn", "rye loaf");
    let to_them = json!({ "paper": invoice["id"], "to": "a@lock.example" });
    node.tool("send_paper", to_them)
        .fails("must show your business's name and your address and your tax number");
    node.tool("issue_invoice", json!({ "draft": invoice["id"] })).fails("must show");
    node.run(&["config", "set", "invoices.iban", "GB34BUKB20201555555555"]).fails("check digits");
    super::DETAILS.iter().for_each(|(key, value)| node.set(key, value));
    assert_eq!(issue(&node, &invoice)["number"], "QB-0100");
}

#[test]
fn another_node_takes_the_details_the_series_and_the_customer_from_an_earlier_invoice() {
    let first = open_for_business(Node::start());
    let earlier = issue(&first, &draft(&first, "Hotel Möwe", "10 x rye loaf"));
    let node = Node::start();
    node.set("owner.business", "Quay Bakery");
    node.add("earlier.pdf", bytes_of(&first, &earlier)).ok();
    let invoice = draft(&node, "möwe", "Torte @ 50");
    assert_eq!(
        json!([invoice["language"], invoice["total"], invoice["warnings"]]),
        json!(["de", "60.00", []])
    );
    let approval = approval_of(&node, "issue_invoice", json!({ "draft": invoice["id"] }));
    for detail in ["Bristol BS1 4ST", "GB123456789", "GB33 BUKB 2020", "24103 Kiel"] {
        assert_says(text(&approval, "body"), detail);
    }
    assert_says(node.approve(text(&approval, "id")).ok().text("summary"), "QB-0101");
}

#[test]
fn a_paper_is_mailed_as_a_nested_result_or_by_its_file_in_the_customers_language() {
    let smtp = MailServer::start(&[]);
    let node = open_for_business(Node::mailing_to(&smtp));
    let asking = "Bonjour, pouvez-vous nous envoyer un devis pour quarante pains ? Merci.";
    node.add(
        "a.eml",
        mail("Jo Reed <jo@pier.example>", "Devis", "Message-ID: <1@pier.example>\n", asking),
    )
    .ok();
    let id = node.result("list_mail", json!({}))["mails"][0]["id"].clone();
    let plan = format!(r#"reply_to({id}, make_quote("Pier Cafe", "40 x rye loaf"))"#);
    node.run(&["ask", &plan]);
    let [reply] = node.pending().try_into().unwrap();
    assert_eq!(json!([reply["subject"], reply["warnings"]]), json!(["Re: Devis", []]));
    assert_says(text(&reply, "body"), "notre devis de 153,60\u{A0}£");
    assert!(!text(&reply, "body").contains("prices.csv"));
    node.approve(text(&reply, "id")).ok();
    assert_eq!(smtp.only_mail().attachments[0].0, format!("Devis Q-{}-0001.pdf", today().year()));

    let invoice = draft(&node, "Hotel Möwe", "2 x brownies");
    let send = |to| {
        approval_of(
            &node,
            "send_email",
            json!({ "to": to, "body": "Anbei.", "attach": invoice["file"] }),
        )
    };
    let to_another = send("Pier Cafe");
    assert_says(
        &to_another["warnings"].to_string(),
        "Hotel Möwe, and jo@pier.example is not known",
    );
    assert_says(&to_another["warnings"].to_string(), "Approving it issues invoice QB-0100");
    node.approve(text(&send("me"), "id")).ok();
    assert_eq!(listed(&node, &invoice)["status"], "draft");
    let to_them = send("Hotel Möwe");
    assert_eq!(
        json!([to_them["subject"], to_them["warnings"]]),
        json!(["Rechnung QB-0100 – Quay Bakery", []])
    );
    assert_says(text(&mail_with(&node, &invoice), "body"), "unsere Rechnung über 43,20");

    // Once outside text is in the turn, the quote itself waits, and no mail goes without it.
    let before = node.pending().len();
    let plan = r#"list_mail(); send_email("me", "See:" + make_quote("Pier Cafe", "rye loaf"))"#;
    let turn = node.run(&["ask", plan]);
    assert_eq!(column(&turn["steps"], "status"), json!(["ok", "pending_approval", "skipped"]));
    assert_eq!(node.pending().len(), before + 1);
    assert_says(node.approve(text(&turn["steps"][1], "approval_id")).ok().text("summary"), "-0002");
}

#[test]
fn credit_notes_correct_an_invoice_and_never_give_back_more_than_it_charged() {
    let node = open_for_business(Node::start());
    issue(&node, &draft(&node, "Pier Cafe", "10 x rye loaf; brownies"));
    let credit = |arguments| node.tool("make_credit_note", arguments);
    let part =
        node.result("make_credit_note", json!({ "invoice": "QB-0100", "items": "5 x rye loaf" }));
    let whole = node.result("make_credit_note", json!({ "invoice": "qb0100" }));
    assert_eq!(json!([part["total"], whole["total"]]), json!(["19.20", "60.00"]));
    let waiting = mail_with(&node, &whole);
    assert_eq!(issue(&node, &part)["number"], "QB-0101");
    node.approve(text(&waiting, "id")).fails("only 40.80 GBP of invoice QB-0100");
    credit(json!({ "invoice": "QB-0100", "amount": 41 })).fails("only 40.80 GBP");
    credit(json!({ "invoice": "QB-7" })).fails("no invoice QB-7 of yours");

    issue(&node, &node.result("make_credit_note", json!({ "invoice": "QB-0100" })));
    credit(json!({ "invoice": "QB-0100" })).fails("credited in full");
    issue(&node, &node.result("make_credit_note", json!({ "invoice": "QB-0099", "amount": "30" })));
    let mut open = Vec::from_iter(
        sales(&node)
            .as_array()
            .unwrap()
            .iter()
            .map(|it| format!("{} {}", text(it, "number"), text(it, "outstanding"))),
    );
    open.sort();
    assert_eq!(
        open,
        [
            "QB-0098 60.00",
            "QB-0099 90.00",
            "QB-0100 0.00",
            "QB-0101 0.00",
            "QB-0102 0.00",
            "QB-0103 0.00"
        ]
    );
}

#[test]
fn a_grant_needs_the_tool_and_the_whole_vault_and_only_ever_proposes() {
    let node = open_for_business(Node::start());
    let order = json!({ "customer": "Dock Hotel", "items": [{ "item": "rye loaf", "quantity": 2 }], "tax_rate": 20 });
    let tools = "make_invoice,list_sales,chase_payments,customer_statement";
    let narrow = node.grant("narrow", "mcp", &["--tools", tools, "--folder", "sales"]);
    for (tool, arguments) in [
        ("make_invoice", order.clone()),
        ("list_sales", json!({})),
        ("chase_payments", json!({})),
        ("customer_statement", json!({ "customer": "Dock" })),
    ] {
        assert_says(&narrow.tool(tool, arguments).to_string(), "needs a grant for the whole vault");
    }
    let wide = node.grant("wide", "mcp", &["--tools", tools, "--folder", "."]);
    assert_says(&wide.tool("make_invoice", order).to_string(), "waits for the owner's approval");
    let to_a_contact = json!({ "customer": "Jo Reed", "items": "rye loaf" });
    assert_says(&wide.tool("make_invoice", to_a_contact).to_string(), "no customer or contact");
    assert_eq!(node.result("list_sales", json!({}))["papers"], json!([]));
    let [approval] = node.pending().try_into().unwrap();
    node.approve(text(&approval, "id")).ok();
    assert_eq!(column(&node.result("list_sales", json!({}))["papers"], "status"), json!(["draft"]));
}
