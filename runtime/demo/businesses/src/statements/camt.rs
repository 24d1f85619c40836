//! Writes a statement in ISO 20022's CAMT.053, version 2.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::{Entry, Statement};
use crate::document::cents;
use crate::xml::{branch, document, each, leaf};

pub(super) fn xml(statement: &Statement) -> String {
    let currency = statement.owner.country.currency();
    let details = &statement.account.details;
    let id = format!("{}-{}", details.account, statement.last_day);
    let end = format!("{}T23:59:59", statement.last_day);
    let balance = |code: &str, balance, date| {
        let kind = branch("Tp", &[branch("CdOrPrtry", &[leaf("Cd", code)])]);
        branch("Bal", &[kind, amount(balance, currency), day("Dt", date)])
    };
    let body = [
        leaf("Id", &id),
        leaf("ElctrncSeqNb", statement.number),
        leaf("CreDtTm", &end),
        branch(
            "FrToDt",
            &[leaf("FrDtTm", format!("{}T00:00:00", statement.first_day)), leaf("ToDtTm", &end)],
        ),
        branch(
            "Acct",
            &[
                iban(details.identifier()),
                leaf("Ccy", currency),
                branch("Ownr", &[leaf("Nm", &statement.owner.name)]),
            ],
        ),
        balance("OPBD", statement.opening_balance, statement.first_day),
        balance("CLBD", statement.closing_balance, statement.last_day),
        each(&statement.entries, |each| entry(each, currency)),
    ];
    let header = branch("GrpHdr", &[leaf("MsgId", &id), leaf("CreDtTm", &end)]);
    let root = "Document xmlns=\"urn:iso:std:iso:20022:tech:xsd:camt.053.001.02\"";
    document(root, &[branch("BkToCstmrStmt", &[header, branch("Stmt", &body)])])
}

fn entry(Entry { row, id, .. }: &Entry, currency: &str) -> String {
    let (role, family) =
        if row.amount < Decimal::ZERO { ("Cdtr", "ICDT") } else { ("Dbtr", "RCDT") };
    let mut details = Vec::new();
    if !row.name.is_empty() {
        let account = each(&row.iban, |number| branch(&format!("{role}Acct"), &[iban(number)]));
        details.push(branch("RltdPties", &[branch(role, &[leaf("Nm", &row.name)]), account]));
    }
    details.push(branch("RmtInf", &[leaf("Ustrd", &row.reference)]));
    let family = branch("Fmly", &[leaf("Cd", family), leaf("SubFmlyCd", "OTHR")]);
    branch(
        "Ntry",
        &[
            amount(row.amount, currency),
            leaf("Sts", "BOOK"),
            day("BookgDt", row.date),
            day("ValDt", row.date),
            leaf("AcctSvcrRef", id),
            branch("BkTxCd", &[branch("Domn", &[leaf("Cd", "PMNT"), family])]),
            branch("NtryDtls", &[branch("TxDtls", &details)]),
        ],
    )
}

fn amount(amount: Decimal, currency: &str) -> String {
    let direction = if amount < Decimal::ZERO { "DBIT" } else { "CRDT" };
    leaf(&format!("Amt Ccy=\"{currency}\""), cents(amount.abs())) + &leaf("CdtDbtInd", direction)
}

fn day(tag: &str, date: Date) -> String {
    branch(tag, &[leaf("Dt", date)])
}

fn iban(number: &str) -> String {
    branch("Id", &[leaf("IBAN", number)])
}
