//! Errors about the books' questions, marks and exports.

ngari_error::errors! {
    pub(crate) enum BooksError in "books" {
        NoSuchQuestion => "that question is not open", "It may have been answered. Look at the questions again.";
        NoSuchAnswer => "there is no such answer to take back", "Look at the answers again.";
        ColumnMissing { column: &'static str } => "no column is chosen for {column}", "Choose one, and try again.";
        NoSuchInvoice { number: String } => "no invoice {number} is counted", "Check its number and its party.";
        AmbiguousNumber { invoices: Vec<String> } =>
            "several invoices have that number", format!("Name the party: it may be {}.", invoices.join(", or "));
        AlreadyPaid { invoice: String } => "nothing is left to pay of {invoice}", "Nothing needs doing.";
        NotMarked { invoice: String } => "you have not marked {invoice} as paid", "Nothing needs doing.";
        BadAmount { open: String } => "the amount must be more than nothing, and at most the {open} that is open", "Write it as 120.50.";
        BadPaymentDate => "the day of a payment must be today or earlier", "Write it as 2026-03-04.";
        PackTooLarge { mebibytes: u64 } => "the period's files come to more than {mebibytes} MiB", "Pack a shorter period.";
        StillReading => "some files have not been read yet, so an export would be incomplete", "Try again in a minute.";
    }
}
