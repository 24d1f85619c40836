// The results of the diary's tools, as far as the pages use them.

interface DiaryEvent {
  id: string;
  summary: string;
  start: string;
  end: string;
  location: Maybe<string>;
  declined: boolean;
  repeats: boolean;
  kept_in: "node" | "account" | "feed" | "file";
}

interface Agenda {
  from: string;
  today: string;
  events: DiaryEvent[];
  calendars: string[];
  left_out: string[];
  warning: Maybe<string>;
}

interface FreeTime {
  from: string;
  minutes: number;
  working_hours: string;
  slots: { start: string; end: string }[];
  notes: string[];
  warning: Maybe<string>;
}

interface Briefing {
  date: string;
  events: DiaryEvent[];
  reminders: Omit<Reminder, "is_from_outside">[];
  mail_to_answer: ListedMail[];
  mail_to_answer_count: number;
  late_customers: {
    party: Maybe<string>;
    count: number;
    outstanding: Totals;
    due: Maybe<string>;
  }[];
  late_total: Totals;
  bills_due: Invoice[];
  bills_due_count: number;
  bills_due_total: Totals;
  warnings: { mail: string; from: string; subject: string; text: string }[];
  approvals: { to: string; subject: string }[];
  notes: string[];
  not_read: string[];
}
