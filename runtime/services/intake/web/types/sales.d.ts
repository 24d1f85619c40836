// The results of the tools for quotes and invoices.

interface SalesPaper {
  id: string;
  kind: "quote" | "invoice" | "credit_note";
  number: Maybe<string>;
  customer: string;
  date: string;
  total: string;
  currency: string;
  status: string;
  file: Maybe<string>;
  sent_to: Maybe<string>;
}

interface SalesItem {
  item: string;
  price: Maybe<string>;
  currency: Maybe<string>;
  includes_tax: boolean;
}

interface LateCustomer {
  customer: string;
  outstanding: Totals;
  invoices: number;
  last_chased: Maybe<string>;
}

interface SalesList {
  papers: SalesPaper[];
  late: LateCustomer[];
  customers: string[];
  items: SalesItem[];
  next_number: string;
  missing_settings: string[];
}

interface MadePaper {
  id: string;
  notes: string[];
  warnings: string[];
}

interface PaymentReminder {
  customer: string;
  approval_id: Maybe<string>;
  error: Maybe<Fault>;
}
