//! The display, on a serial line.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Duration;

use ngari_panel::Screen;
use nix::libc::{O_NOCTTY, O_NONBLOCK};
use nix::sys::termios::{self, BaudRate, ControlFlags, InputFlags, SetArg};
use tokio::time::{sleep, timeout};

use crate::{Running, TICK, now};

/// What Matrix Orbital's displays start with. One on USB ignores it.
const BAUD: BaudRate = BaudRate::B19200;
/// A display that has lost its power, and not its port, is right again within this time.
const REDRAW: Duration = Duration::from_secs(1);

pub(crate) async fn draw(path: &Path, running: &Running) -> io::Result<Infallible> {
    let mut port = open(path)?;
    let (mut shown, mut since) = (Screen::default(), now());
    loop {
        let screen = running.panel().screen(now());
        if screen != shown || now() >= since + REDRAW {
            let written = timeout(REDRAW, write_all(&mut port, &screen.to_commands())).await;
            written.map_err(|_| io::Error::other("it takes no more bytes"))??;
            (shown, since) = (screen, now());
            running.panel().drawn(&shown, since);
            running.report(|parts| parts.display = Some(Ok(())));
        }
        // Reading is how an unplugged port shows at once. What a keypad sends means nothing.
        match port.read(&mut [0; 64]) {
            Ok(0) => return Err(io::Error::other("it was unplugged")),
            Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
            _ => sleep(TICK).await,
        }
    }
}

/// Opens the port for raw bytes: 8 data bits, no parity, 1 stop bit, and no flow control. No call
/// on it blocks.
///
/// It is not marked as exclusive, since on a port that something else holds open, that mark would
/// outlast this process.
fn open(path: &Path) -> io::Result<File> {
    let port =
        File::options().read(true).write(true).custom_flags(O_NOCTTY | O_NONBLOCK).open(path)?;
    let mut settings = termios::tcgetattr(&port)?;
    termios::cfmakeraw(&mut settings);
    termios::cfsetspeed(&mut settings, BAUD)?;
    settings.control_flags.insert(ControlFlags::CREAD | ControlFlags::CLOCAL);
    settings.control_flags.remove(ControlFlags::CSTOPB | ControlFlags::CRTSCTS);
    settings.input_flags.remove(InputFlags::IXOFF);
    termios::tcsetattr(&port, SetArg::TCSANOW, &settings)?;
    Ok(port)
}

async fn write_all(port: &mut File, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match port.write(bytes) {
            Ok(written @ 1..) => bytes = &bytes[written..],
            Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
            _ => sleep(TICK).await,
        }
    }
    Ok(())
}
