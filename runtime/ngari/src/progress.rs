//! Shows on standard error what a node is waiting for: a bar on a terminal, and a line otherwise.

use std::cell::RefCell;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ngari_error::Fault;
use ngari_service::control::{Condition, Progress, Unit};
use ngari_supervisor_api::status::Status;
use ngari_terminal::outcome::remark;

#[derive(Default)]
pub(crate) struct Meter(RefCell<Option<(String, ProgressBar)>>);

impl Meter {
    /// Only what is slow has progress, so nothing else is shown.
    pub(crate) fn show(&self, condition: &Condition) {
        let Condition::Starting { doing, progress: Some(progress) } = condition else {
            return drop(self.0.take());
        };
        let mut shown = self.0.borrow_mut();
        shown.take_if(|(earlier, _)| earlier != doing);
        let (_, bar) = shown.get_or_insert_with(|| (doing.clone(), bar(doing, progress)));
        bar.set_position(progress.done);
    }
}

fn bar(doing: &str, progress: &Progress) -> ProgressBar {
    let template = match progress.unit {
        Unit::Bytes => "{msg} {wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left",
        Unit::Steps => "{msg} {wide_bar} {percent}%",
    };
    let style = ProgressStyle::with_template(template).expect("a fixed template");
    let bar = ProgressBar::new(progress.total).with_style(style).with_message(doing.to_owned());
    if bar.is_hidden() {
        remark(&format!("{doing}…"));
    }
    bar.with_position(progress.done).with_finish(ProgressFinish::AndClear)
}

/// Waits until the node is ready, or a service has failed.
pub(crate) async fn until_settled(
    status: impl AsyncFn() -> Result<Status, Fault>,
) -> Result<Status, Fault> {
    let meter = Meter::default();
    let mut pause = Duration::from_millis(5);
    loop {
        let status = status().await?;
        match status.hindrance() {
            None | Some(Condition::Failed { .. }) => return Ok(status),
            Some(starting) => meter.show(starting),
        }
        tokio::time::sleep(pause).await;
        pause = (pause * 2).min(Duration::from_millis(200));
    }
}
