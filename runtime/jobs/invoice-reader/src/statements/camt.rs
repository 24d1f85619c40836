//! ISO 20022 cash management: statements (camt.053), reports (.052) and notifications (.054).

use jiff::civil::Date;
use ngari_books::statement::Transaction;
use ngari_books::words::excerpt;
use ngari_books::{Currency, Reading};
use roxmltree::Node;
use rust_decimal::Decimal;

use super::checks::{Draft, completed, refusal};
use super::flow::{Flow, NO_DIRECTION};
use super::values::{LineCounter, is_among, joined, leading_day, plain_number};

const MESSAGES: [&str; 3] = ["BkToCstmrStmt", "BkToCstmrAcctRpt", "BkToCstmrDbtCdtNtfctn"];

/// Returns `None` if the XML is none of these messages.
pub(super) fn read(xml: &str) -> Option<Reading> {
    let xml = xml.trim_start();
    if !MESSAGES.iter().any(|message| xml.contains(message)) {
        return None;
    }
    let Ok(document) = ngari_documents::parse_xml(xml) else {
        return Some(refusal("it is a CAMT statement whose XML is damaged or cut off"));
    };
    let mut lines = LineCounter::new(xml);
    let mut reading = None;
    for message in document.descendants().filter(|node| MESSAGES.contains(&node.tag_name().name()))
    {
        let reading = reading.get_or_insert_with(Reading::default);
        for node in message.children() {
            match node.tag_name().name() {
                "Stmt" => read_statement(node, "camt.053", &mut lines, reading),
                "Rpt" => read_statement(node, "camt.052", &mut lines, reading),
                "Ntfctn" => read_statement(node, "camt.054", &mut lines, reading),
                _ => {}
            }
        }
    }
    reading.map(completed)
}

fn all<'a>(root: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![root], |nodes, step| {
        nodes.iter().flat_map(Node::children).filter(|node| node.has_tag_name(step)).collect()
    })
}

fn texts<'a>(root: Node<'a, 'a>, path: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let texts = all(root, path).into_iter().filter_map(|node| node.text());
    texts.map(str::trim).filter(|text| !text.is_empty())
}

/// The text at the first of `paths` that has any. The versions differ in where a value stands.
fn text<'a>(root: Node<'a, 'a>, paths: &[&str]) -> Option<&'a str> {
    paths.iter().find_map(|path| texts(root, path).next())
}

/// A reversal's indicator already gives the way that the money went, so `RvslInd` changes nothing.
fn flow(node: Node) -> Option<Flow> {
    match text(node, &["CdtDbtInd"])? {
        "CRDT" => Some(Flow::In),
        "DBIT" => Some(Flow::Out),
        _ => None,
    }
}

/// The unsigned amount at `path`, if it is in `currency`.
fn amount(node: Node, path: &str, currency: &str) -> Option<Decimal> {
    let amount = *all(node, path).first()?;
    let is_own = amount.attribute("Ccy").is_none_or(|code| code == currency);
    plain_number(amount.text()?).filter(|value| is_own && *value >= Decimal::ZERO)
}

struct Balance {
    amount: Decimal,
    day: Option<Date>,
}

fn balances(statement: Node, codes: &str, currency: &str) -> Vec<Balance> {
    let balance = |node: Node| {
        text(node, &["Tp/CdOrPrtry/Cd", "Tp/Cd"]).filter(|code| is_among(code, codes))?;
        Some(Balance {
            amount: flow(node)?.signed(amount(node, "Amt", currency)?),
            day: text(node, &["Dt/Dt", "Dt/DtTm"]).and_then(leading_day),
        })
    };
    all(statement, "Bal").into_iter().filter_map(balance).collect()
}

fn read_statement(node: Node, format: &str, lines: &mut LineCounter, reading: &mut Reading) {
    let first_currency = |path| all(node, path).first().and_then(|amount| amount.attribute("Ccy"));
    let code = text(node, &["Acct/Ccy"])
        .or_else(|| first_currency("Bal/Amt"))
        .or_else(|| first_currency("Ntry/Amt"))
        .unwrap_or_default();
    let opening = balances(node, "OPBD PRCD", code).into_iter().next();
    let closing = balances(node, "CLBD", code).pop();

    let mut draft = Draft::new(format);
    let statement = &mut draft.statement;
    statement.currency = Currency::from_code(code);
    statement.account = text(node, &["Acct/Id/IBAN", "Acct/Id/Othr/Id"]).map(excerpt);
    statement.name = text(node, &["Acct/Nm"]).map(excerpt);
    statement.opening = opening.as_ref().map(|balance| balance.amount);
    statement.closing = closing.as_ref().map(|balance| balance.amount);
    let day = |path| text(node, &[path]).and_then(leading_day);
    statement.to = day("FrToDt/ToDtTm").or(closing.and_then(|balance| balance.day));
    // Many banks date the opening balance on the last day of the statement before.
    let after_opening = opening.and_then(|balance| balance.day?.tomorrow().ok());
    statement.from = day("FrToDt/FrDtTm").or(after_opening.min(statement.to));

    for entry in all(node, "Ntry") {
        let line = lines.line_at(entry.range().start);
        let status = text(entry, &["Sts/Cd", "Sts/Prtry", "Sts"]).unwrap_or("BOOK");
        if is_among(status, "PDNG INFO FUTR") {
            continue;
        }
        let date = text(entry, &["BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm"]);
        let date = date.and_then(leading_day);
        match transactions(entry, line, date, code) {
            Ok(rows) => draft.statement.transactions.extend(rows),
            Err(cause) => draft.leave_out(line, date, cause),
        }
    }
    if draft.statement.currency.is_none() && !code.is_empty() {
        return draft.refuse(format!("its currency \"{}\" is not known", excerpt(code)), reading);
    }
    draft.finish(reading);
}

/// Gives one row for each payment of a batch if they add up to the entry, and otherwise one row.
fn transactions(
    entry: Node,
    line: u32,
    date: Option<Date>,
    currency: &str,
) -> Result<Vec<Transaction>, &'static str> {
    let date = date.ok_or("it has no date that can be read")?;
    let entry_flow = flow(entry).ok_or(NO_DIRECTION)?;
    let total =
        amount(entry, "Amt", currency).ok_or("it has no amount in the account's currency")?;
    let remark = text(entry, &["AddtlNtryInf"]);
    let whole = Transaction {
        line,
        date,
        amount: entry_flow.signed(total),
        id: text(entry, &["AcctSvcrRef"]).map(|id| joined([id])),
        ..Transaction::default()
    };
    let details = all(entry, "NtryDtls/TxDtls");
    let is_reversal = matches!(text(entry, &["RvslInd"]), Some("true" | "1"));
    let described = |detail: Node, row: Transaction| {
        // A returned payment keeps the roles that its parties had at first.
        let is_return = is_reversal || !all(detail, "RtrInf").is_empty();
        let side = if (row.amount > Decimal::ZERO) == is_return { "Cdtr" } else { "Dbtr" };
        let of_side = |ends: [&str; 2]| {
            let paths = ends.map(|end| format!("RltdPties/{side}{end}"));
            text(detail, &[&paths[0], &paths[1]]).map(excerpt)
        };
        Transaction {
            party: of_side(["/Nm", "/Pty/Nm"]),
            account: of_side(["Acct/Id/IBAN", "Acct/Id/Othr/Id"]),
            text: joined(references(detail).chain(remark)),
            ..row
        }
    };
    let share = |detail: &Node| {
        let paths = ["Amt", "AmtDtls/TxAmt/Amt", "AmtDtls/CntrValAmt/Amt", "AmtDtls/InstdAmt/Amt"];
        let unsigned = paths.into_iter().find_map(|path| amount(*detail, path, currency))?;
        Some(flow(*detail).unwrap_or(entry_flow).signed(unsigned))
    };
    let shares: Option<Vec<Decimal>> = details.iter().map(share).collect();
    Ok(match (&details[..], shares) {
        ([only], _) => vec![described(*only, whole)],
        ([_, ..], Some(shares)) if shares.iter().sum::<Decimal>() == whole.amount => {
            let part = |(index, (detail, amount)): (usize, (&Node, Decimal))| {
                let id = whole.id.as_ref().map(|id| format!("{id}/{}", index + 1));
                described(*detail, Transaction { amount, id, ..whole.clone() })
            };
            details.iter().zip(shares).enumerate().map(part).collect()
        }
        _ => {
            let references = details.iter().flat_map(|detail| references(*detail));
            vec![Transaction { text: joined(remark.into_iter().chain(references)), ..whole }]
        }
    })
}

fn references<'a>(detail: Node<'a, 'a>) -> impl Iterator<Item = &'a str> {
    const PATHS: [&str; 6] = [
        "RmtInf/Ustrd",
        "RmtInf/Strd/RfrdDocInf/Nb",
        "RmtInf/Strd/CdtrRefInf/Ref",
        "RmtInf/Strd/AddtlRmtInf",
        "Refs/EndToEndId",
        "AddtlTxInf",
    ];
    PATHS.into_iter().flat_map(move |path| texts(detail, path)).filter(|it| *it != "NOTPROVIDED")
}
