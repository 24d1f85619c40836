//! What the tests of the books share.

use base64::prelude::{BASE64_STANDARD, Engine};
use ngari_books::Hints;
use ngari_extract::extract;
use ngari_readings::{Figures, Recognised};

/// What the node reads from a file and from all that is attached to it.
pub(crate) fn figures(name: &str, bytes: &[u8], hints: &Hints) -> Figures {
    let mut whole = extract(name, bytes, &Recognised::default(), hints);
    let attached = whole.attachments.iter().map(|(name, content)| {
        (
            format!("attachment {name}"),
            figures(name, &BASE64_STANDARD.decode(content).unwrap(), hints),
        )
    });
    whole.figures.attach(attached.collect());
    whole.figures
}
