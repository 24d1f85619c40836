//! The papers of an invented bakery, dated around a given day.

use jiff::ToSpan;
use jiff::civil::Date;

/// Days from today, days to pay, supplier and cents.
const INVOICES: [(i32, i32, &str, i64); 10] = [
    (-400, 30, "Orchard Fruit", 31_000),
    (-95, 30, "Northfield Flour Mill", 118_450),
    (-45, 30, "Valley Dairy", 19_840),
    (-32, 40, "Harbour Packaging", 9_630),
    (-13, 14, "Orchard Fruit", 14_100),
    (-8, 15, "Northfield Flour Mill", 128_400),
    (-7, 30, "Valley Dairy", 21_275),
    (-6, 7, "Brandt Ovens", 45_220),
    (-1, 10, "Harbour Packaging", 5_515),
    (0, 30, "Valley Dairy", 18_760),
];

const NOTES: [(&str, &str); 8] = [
    (
        "lease.md",
        "# Lease of the shop\n\nThe rent is 1850.00 EUR a month, payable on the first. Either side may end the lease with a notice of six months. The deposit is three months of rent. The landlord is Quayside Estates, and repairs to the roof are the landlord's duty.",
    ),
    (
        "insurance.md",
        "# Insurance\n\nThe policy number is HB-77120. It covers fire, theft and water damage, with an excess of 500.00 EUR. It renews each year on 1 October. Claims must be reported within 48 hours.",
    ),
    (
        "oven-manual.md",
        "# Deck oven\n\nError E4 means that the steam valve is blocked. Clean the stones with a dry brush only, once they are cold. The warranty lasts for five years. A service is needed every 2000 hours.",
    ),
    (
        "handbook.md",
        "# Staff handbook\n\nStaff have 26 days of holiday a year. Anyone who is sick phones the shop before five in the morning. Overtime is paid at time and a half. Aprons and hair nets are worn in the bakehouse.",
    ),
    (
        "recipes.md",
        "# Sourdough loaf\n\nThe dough has 78 percent hydration, and proves for 14 hours in the fridge. Bake at 245 degrees.\n\n# Almond croissant\n\nAllergens: almonds, gluten, milk and eggs.",
    ),
    (
        "flour-terms.md",
        "# Terms of Northfield Flour Mill\n\nDeliveries come on Tuesdays and Fridays. The minimum order is 20 sacks. Orders of over 80 sacks have a discount of 4 percent.",
    ),
    (
        "inspection.md",
        "# Food hygiene inspection\n\nThe rating was four of five. The inspector asked for a new seal on the fridge door, and for a daily log of temperatures.",
    ),
    (
        "wedding.eml",
        "From: events@example.org\nSubject: Wedding cake order\n\nWe would like a wedding cake of three tiers for 120 guests, flavoured with lemon and elderflower.",
    ),
];

pub struct Business {
    pub(crate) today: Date,
    /// Names and contents.
    pub files: Vec<(&'static str, String)>,
}

impl Business {
    pub const SETTINGS: [(&str, &str); 2] =
        [("owner.email", "owner@example.com"), ("owner.timezone", "UTC")];
    pub const MEMORIES: [&str; 5] = [
        "The wifi password is crumb42.",
        "Our accountant is Ledger & Sons.",
        "The van is due for its test in August.",
        "The cafe next door wants its bread unsliced.",
        "The gate code for the yard is 7351.",
    ];

    pub fn on(today: Date) -> Self {
        let row = |(number, (offset, days, supplier, cents)): (u32, (i32, i32, &str, i64))| {
            let day = today + offset.days();
            format!(
                "{day},{},{supplier},N-{number},{}.{:02},EUR\n",
                day + days.days(),
                cents / 100,
                cents % 100
            )
        };
        let invoices: String = (1..).zip(INVOICES).map(row).collect();
        let event = |title: &str, offset: i32, rest: &str| {
            let day = (today + offset.days()).strftime("%Y%m%d");
            format!("BEGIN:VEVENT\nSUMMARY:{title}\nDTSTART:{day}T090000Z\n{rest}END:VEVENT\n")
        };
        let events = [
            event("Team briefing", -30, "RRULE:FREQ=WEEKLY\n"),
            event("Bank", 1, ""),
            event("Market stall", 9, ""),
        ];
        let prices = [
            ("IBM", "251.30,USD"),
            ("MSFT", "512.10,USD"),
            ("EUR/USD", "1.1650,USD"),
            ("EUR/CHF", "0.9340,CHF"),
            ("wheat", "212.50,EUR"),
            ("butter", "6.85,EUR"),
            ("sugar", "0.92,EUR"),
        ];
        let prices: String =
            prices.iter().map(|(symbol, price)| format!("{symbol},{price},{today}\n")).collect();
        let mut files = vec![
            (
                "purchases.csv",
                format!("Date,Due date,Supplier,Invoice number,Total,Currency\n{invoices}"),
            ),
            (
                "shop.ics",
                format!("BEGIN:VCALENDAR\nVERSION:2.0\n{}END:VCALENDAR\n", events.concat()),
            ),
            ("prices.csv", format!("Symbol,Price,Currency,Date\n{prices}")),
        ];
        files.extend(NOTES.map(|(name, text)| (name, text.into())));
        Self { today, files }
    }

    /// Some of the invoices add up to it.
    pub(crate) fn is_a_total(&self, figure: &str) -> bool {
        let sum = |set: u32| {
            (0..)
                .zip(INVOICES)
                .filter(|it| set >> it.0 & 1u32 == 1)
                .map(|it: (u32, _)| it.1.3)
                .sum::<i64>()
        };
        (1..1 << INVOICES.len())
            .any(|set| format!("{}.{:02}", sum(set) / 100, sum(set) % 100) == figure)
    }
}
