//! Writes a statement in OFX 1.02, whose SGML leaves the elements that hold a value unclosed.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::{Entry, Statement};
use crate::company::{ascii, cut};
use crate::document::cents;
use crate::xml::{each, escaped};

const HEADER: &str = "OFXHEADER:100\nDATA:OFXSGML\nVERSION:102\nSECURITY:NONE\nENCODING:USASCII\n\
    CHARSET:1252\nCOMPRESSION:NONE\nOLDFILEUID:NONE\nNEWFILEUID:NONE\n";
const STATUS: &str = "<STATUS>\n<CODE>0\n<SEVERITY>INFO\n</STATUS>";

pub(super) fn text(statement: &Statement) -> String {
    let country = statement.owner.country;
    let noon = |date: Date| date.strftime("%Y%m%d120000").to_string();
    let transactions = each(&statement.entries, |Entry { row, id, .. }| {
        let name = if row.name.is_empty() { &row.reference } else { &row.name };
        format!(
            "<STMTTRN>\n<TRNTYPE>{}\n<DTPOSTED>{}\n<TRNAMT>{}\n<FITID>{id}\n<NAME>{}\n<MEMO>{}\n\
             </STMTTRN>\n",
            if row.amount < Decimal::ZERO { "DEBIT" } else { "CREDIT" },
            noon(row.date),
            cents(row.amount),
            escaped(&cut(&ascii(name, country), 32)),
            escaped(&ascii(&row.reference, country)),
        )
    });
    let end = noon(statement.last_day);
    let text = format!(
        "{HEADER}\n<OFX>\n<SIGNONMSGSRSV1>\n<SONRS>\n{STATUS}\n<DTSERVER>{end}\n<LANGUAGE>ENG\n\
         </SONRS>\n</SIGNONMSGSRSV1>\n<BANKMSGSRSV1>\n<STMTTRNRS>\n<TRNUID>1\n{STATUS}\n\
         <STMTRS>\n<CURDEF>{}\n<BANKACCTFROM>\n<BANKID>{}\n<ACCTID>{}\n<ACCTTYPE>{}\n\
         </BANKACCTFROM>\n<BANKTRANLIST>\n<DTSTART>{}\n<DTEND>{end}\n{transactions}\
         </BANKTRANLIST>\n<LEDGERBAL>\n<BALAMT>{}\n<DTASOF>{end}\n</LEDGERBAL>\n</STMTRS>\n\
         </STMTTRNRS>\n</BANKMSGSRSV1>\n</OFX>\n",
        country.currency(),
        cut(&statement.account.details.bank, 9),
        statement.account.details.account,
        if statement.account.is_savings { "SAVINGS" } else { "CHECKING" },
        statement.first_day.strftime("%Y%m%d"),
        cents(statement.closing_balance),
    );
    text.replace('\n', "\r\n")
}
