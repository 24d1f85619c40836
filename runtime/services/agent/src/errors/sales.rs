//! Errors about the papers that the node has made, and about chasing payments.

ngari_error::errors! {
    pub(crate) enum PaperError in "paper" {
        NeedsWholeVault => "this tool needs a grant for the whole vault", "Ask the node's owner for one.";
        NoSuchPaper { name: String } => "the node has made no paper \"{name}\"", "Give its number, its id or its file, as list_sales shows them.";
        NotAQuote { paper: String } => "{paper} is not a quote", "Give a quote's number.";
        QuoteAndItems => "an invoice from a quote has the quote's customer, items, rates and currency", "Leave those out, or leave the quote out.";
        NoOrder => "an invoice needs a customer and items, or a quote", "Say what it is for.";
        AlreadyInvoiced { quote: String, invoice: String } => "quote {quote} has become {invoice} already", "Use that one. To start again, discard it if it is a draft, or else credit it in full.";
        NotADraft { paper: String } => "{paper} is not a draft", "What is issued never changes. A credit note corrects an invoice.";
        DraftDiscarded => "its draft has been discarded", "Make the paper again, if you still want it.";
        NoSuchSale { number: String } => "no invoice {number} of yours is in the books", "Check its number.";
        SeveralSales { number: String } => "several invoices of yours have the number {number}", "Name the customer too.";
        AmountAndItems => "a credit note is for an amount or for items", "Give one of the two.";
        BadDate { text: String } => "\"{text}\" is not a date", "Write it as 2026-03-04.";
        BadCurrency { text: String } => "\"{text}\" is not a currency's code", "Write it as EUR or USD.";
        StillReading => "some of your files have not been read yet, and a price or a number may depend on them", "Try again in a minute.";
        SeriesUnknown { source: String } => "your last invoice number is not known, since the books leave out a part of {source}",
            "Correct that under Books, or give the next number in the setting invoices.next_number.";
        CannotPrint { cause: String } => "the PDF could not be made: {cause}", "Try again with fewer or shorter lines.";
        NotInTheBooks { name: String } => "the books have no invoice of yours to \"{name}\"", "Check the customer's name.";
        NothingToState { customer: String } => "nothing is open with {customer}", "Give a period, for a statement of what has been paid.";
        AddressForAll => "an address can be given only with one customer", "Name the customer too.";
        NoRecipient { customer: String } => "no one mail address of {customer} is confirmed", "Give the address itself, or add their card to the vault.";
        NobodyReached { reasons: Vec<String> } => "no reminder could be written", reasons.join(" ");
        PaidSince { customer: String } => "what {customer} owes has changed since the reminder was written", "Chase them again, if they are still late.";
        ChasedSince { customer: String } => "{customer} has been sent another reminder since this one was written", "Nothing needs doing.";
    }
}
