//! `agent` to supervisor: run one confined job on one open file.

use ngari_books::Hints;
use ngari_channel::Descriptor;
use serde::{Deserialize, Serialize};

use crate::KIB;

ngari_channel::protocol! {
    peer "the supervisor", limit 16 * KIB;
    fn run(job: Job, input: Descriptor) -> JobEnd, within 300;
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Job {
    /// Writes a `Reading` as JSON.
    ReadInvoices { name: String, hints: Hints },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum JobEnd {
    /// What it wrote, as a file in memory. The supervisor has not read it.
    Output(Descriptor),
    /// It broke a limit or crashed, as it would again on the same input.
    Stopped { reason: String },
}
