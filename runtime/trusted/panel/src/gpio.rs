//! The button and the LED, on the GPIO character device.

use std::convert::Infallible;
use std::error::Error;
use std::time::Duration;

use gpiocdev::line::{Bias, EdgeDetection, EdgeKind, Value};
use gpiocdev::request::Builder;
use gpiocdev::{Chip, Request};
use ngari_service::GpioLine;

use crate::{Running, TICK, now};

type Failure = Box<dyn Error + Send + Sync>;

fn request(line: &GpioLine) -> Result<Builder, Failure> {
    let offset = match line.name.parse() {
        Ok(offset) => offset,
        Err(_) => {
            let found = Chip::from_path(&line.chip)?.find_line_info(&line.name);
            found.ok_or("the chip has no such line")?.offset
        }
    };
    let mut builder = Request::builder();
    builder.on_chip(&line.chip).with_consumer("ngari").with_line(offset);
    Ok(builder)
}

/// Edges bear the kernel's time, so a stall here cannot make a long press look short.
pub(crate) async fn watch(line: &GpioLine, running: &Running) -> Result<Infallible, Failure> {
    let mut builder = request(line)?;
    builder.as_input().as_active_low().with_bias(Bias::PullUp).with_kernel_event_buffer_size(1024);
    let button = builder.with_edge_detection(EdgeDetection::BothEdges).request()?;
    running.panel().button_found(button.lone_value()? == Value::Active, now());
    running.report(|parts| parts.button = Some(Ok(())));
    loop {
        let until = now();
        while button.has_edge_event()? {
            let edge = button.read_edge_event()?;
            let at = Duration::from_nanos(edge.timestamp_ns);
            running.panel().edge(edge.kind == EdgeKind::Rising, at);
        }
        running.pass_on_a_decision(until);
        tokio::time::sleep(TICK).await;
    }
}

pub(crate) async fn light(line: &GpioLine, running: &Running) -> Result<Infallible, Failure> {
    let led = request(line)?.as_output(Value::Inactive).request()?;
    running.report(|parts| parts.led = Some(Ok(())));
    loop {
        let lit = running.panel().signal(now()).is_lit(now());
        led.set_lone_value(lit.into())?;
        tokio::time::sleep(TICK).await;
    }
}
