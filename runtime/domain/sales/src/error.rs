//! Why a paper cannot be made as it was asked for.

ngari_error::errors! {
    pub enum SalesError in "sales" {
        BadItems { cause: String } => "the items cannot be read: {cause}",
            "Give a list of objects with item, quantity and price, or a text such as \"2 x Rye loaf; 1 x Delivery @ 5.00\".";
        NoItems => "there is no item", "Say what is sold, and how much of it.";
        TooManyItems { limit: usize } => "there are more than {limit} items", "Split them over several papers.";
        TooLong { what: &'static str, limit: usize } => "{what} has more than {limit} characters", "Shorten it.";
        BadQuantity { item: String } => "the quantity of \"{item}\" is not a clear number above 0 with at most four decimals",
            "Write it as 1200 or 1.5, with no mark between thousands. After three decimals, add a nought.";
        BadPrice { item: String } => "the price of \"{item}\" is not a clear amount below a thousand million",
            "Write it as 1200.50, with no mark between thousands. After three decimals, add a nought.";
        BadRate { text: String } => "\"{text}\" is not a tax rate in per cent", "Write it as 20 or 5.5.";
        FractionalRate { text: String } => "the tax rate {text} looks like a fraction", "Give it in per cent, as 20. If you mean less than one per cent, write {text}%.";
        BadDays { text: String } => "\"{text}\" is not a number of days up to 365", "Write it as 14 or 30.";
        NoSuchItem { item: String } => "\"{item}\" is in no price list",
            "Give its price, or add a price list with the columns item, unit and price.";
        SeveralItems { item: String, choices: Vec<String> } =>
            "several items of the price list fit \"{item}\"", format!("Say whether it is {}.", choices.join(", or "));
        UnreadablePrice { item: String, place: String, cause: String } =>
            "the price of \"{item}\" in {place} cannot be used: {cause}", "Give its price, or correct the list.";
        SeveralCurrencies { currencies: Vec<String> } =>
            format!("the prices are in {}", currencies.join(" and ")), "Give all prices in one currency.";
        NoCurrency => "nothing says which currency the prices are in",
            "Give the currency, or run `ngari config set invoices.currency CODE`.";
        RateInDoubt { rates: Vec<String> } =>
            format!("your invoices charge tax at {}, and nothing says which applies here", rates.join(" and ")),
            "Give the tax rate, save your usual one, or add a column with each item's rate to the price list.";
        NoRate => "you have a tax number, and nothing says which tax rate applies",
            "Give the tax rate, or run `ngari config set invoices.tax_rate RATE`.";
        NothingCharged => "the total is not above nothing", "Check the prices. To give money back, make a credit note.";
        TotalTooLarge => "the total has more than twelve digits", "Check the prices and the quantities.";
        NoName => "the customer has no name", "Say whom it is for.";
        NoSuchCustomer { name: String } => "no customer or contact is called \"{name}\"",
            "Check the name. For a new customer, give their address too.";
        SeveralCustomers { name: String, choices: Vec<String> } =>
            "several customers or contacts fit \"{name}\"", format!("Say whether it is {}.", choices.join(", or "));
        DetailsMissing { details: Vec<&'static str>, settings: Vec<&'static str> } =>
            format!("an invoice must show {}", details.join(" and ")),
            format!("Set {} with `ngari config set`. The draft is kept.", settings.join(" and "));
        CreditTooLarge { invoice: String, left: String } =>
            "only {left} of invoice {invoice} has not been credited", "Credit at most that.";
        MoreThanAtTheRate { invoice: String, rate: String, charged: String } =>
            "invoice {invoice} charged only {charged} before tax at {rate}%", "Check the quantity and the tax rate.";
        AlreadyCredited { invoice: String } => "invoice {invoice} has been credited in full", "Nothing needs doing.";
        NotOnInvoice { item: String, invoice: String } =>
            "no line of invoice {invoice} is known that fits \"{item}\"", "Give its price, or credit an amount.";
        TaxNotStated { invoice: String } =>
            "the books do not show at which one rate invoice {invoice} was taxed", "Give the tax rate.";
    }
}
