//! The display, on a serial line.

use std::convert::Infallible;
use std::io;
use std::path::Path;
use std::time::Duration;

use ngari_panel::Screen;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::timeout;
use tokio_serial::SerialStream;

use crate::{Running, TICK, now};

/// What Matrix Orbital's displays start with. One on USB ignores it.
const BAUD: u32 = 19_200;
/// A display that has lost its power, and not its port, is right again within this time.
const REDRAW: Duration = Duration::from_secs(1);

pub(crate) async fn draw(path: &Path, running: &Running) -> io::Result<Infallible> {
    // Not exclusive: on a port that something else holds open, that mark would outlast this process.
    let settings = tokio_serial::new(path.to_string_lossy(), BAUD).exclusive(false);
    let mut port = SerialStream::open(&settings)?;
    let (mut shown, mut since) = (Screen::default(), now());
    loop {
        let screen = running.panel().screen(now());
        if screen != shown || now() >= since + REDRAW {
            let written = timeout(REDRAW, port.write_all(&screen.to_commands())).await;
            written.map_err(|_| io::Error::other("it takes no more bytes"))??;
            (shown, since) = (screen, now());
            running.panel().drawn(&shown, since);
            running.report(|parts| parts.display = Some(Ok(())));
        }
        // Reading is how an unplugged port shows at once. What a keypad sends means nothing.
        if let Ok(read) = timeout(TICK, port.read(&mut [0; 64])).await
            && read? == 0
        {
            return Err(io::Error::other("it was unplugged"));
        }
    }
}
