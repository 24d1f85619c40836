//! Deep links: `ngari://chat?prompt=…&node=…`.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use url::Url;

use crate::{Prompt, PromptError};

#[derive(Debug, PartialEq, Eq)]
pub struct DeepLink {
    pub prompt: Prompt,
    /// The node that the sender had in mind. It proves nothing and decides nothing.
    pub node_hint: Option<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error("the link does not start with ngari://chat?")]
    NotAChatLink,
    #[error("the link has no prompt")]
    NoPrompt,
    #[error("the link has more than one prompt")]
    SeveralPrompts,
    #[error("the link holds a bare `{0}`, which would cut its prompt short")]
    Unescaped(char),
    #[error("the link's prompt is cut off or is not percent-encoded UTF-8")]
    BadEncoding,
    #[error(transparent)]
    Prompt(#[from] PromptError),
}

impl DeepLink {
    /// The most characters in a prompt, counted after decoding.
    pub const LIMIT: usize = 1500;

    /// Nothing, if the prompt is too long for a link.
    pub fn write(prompt: &Prompt, node_id: &str) -> Option<String> {
        const RESERVED: &AsciiSet =
            &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
        let [text, node] = [prompt.as_str(), node_id].map(|it| utf8_percent_encode(it, RESERVED));
        let fits = prompt.as_str().chars().count() <= Self::LIMIT;
        fits.then(|| format!("ngari://chat?prompt={text}&node={node}"))
    }

    pub fn parse(link: &str) -> Result<Self, LinkError> {
        let url = Url::parse(link).map_err(|_| LinkError::NotAChatLink)?;
        let is_chat =
            url.authority().eq_ignore_ascii_case("chat") && matches!(url.path(), "" | "/");
        if url.scheme() != "ngari" || !is_chat {
            return Err(LinkError::NotAChatLink);
        }
        if url.fragment().is_some_and(|rest| !rest.is_empty()) {
            return Err(LinkError::Unescaped('#'));
        }

        let (mut prompt, mut node_hint) = (None, None);
        for field in url.query().unwrap_or_default().split('&').filter(|field| !field.is_empty()) {
            match field.split_once('=') {
                Some(("prompt", _)) if prompt.is_some() => return Err(LinkError::SeveralPrompts),
                Some(("prompt", text)) => prompt = Some(decode(text)?),
                Some(("node", id)) => node_hint = decode(id).ok(),
                // Mail and chat programs add fields of their own.
                Some((name, _)) if !name.contains(['%', '+']) => {}
                _ if prompt.is_none() => {}
                _ => return Err(LinkError::Unescaped('&')),
            }
        }
        let prompt = Prompt::parse(&prompt.ok_or(LinkError::NoPrompt)?, Self::LIMIT)?;
        Ok(Self { prompt, node_hint })
    }
}

/// Decodes as a form field, but strictly: a broken escape is the mark of a link that was cut.
fn decode(text: &str) -> Result<String, LinkError> {
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    if !text.split('%').skip(1).all(is_escape) {
        return Err(LinkError::BadEncoding);
    }
    let spaced = text.replace('+', " ");
    let decoded = percent_decode_str(&spaced).decode_utf8();
    Ok(decoded.map_err(|_| LinkError::BadEncoding)?.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prompt(link: &str) -> Result<String, LinkError> {
        DeepLink::parse(link).map(|link| link.prompt.as_str().to_owned())
    }

    #[test]
    fn the_forms_that_encoders_write_all_give_the_same_prompt() {
        for link in [
            "ngari://chat?prompt=Tom%27s%20R%26D%20%2B%205%25&node=ngari-abc123def456",
            "ngari://chat/?node=x&prompt=Tom%27s+R%26D+%2B+5%25",
            " NGARI://chat?prompt=Tom's R%26D %2b 5%25&utm_source=mail\n",
        ] {
            assert_eq!(prompt(link).unwrap(), "Tom's R&D + 5%", "{link}");
        }
    }

    #[test]
    fn the_limit_counts_characters_after_decoding() {
        let link = |count| format!("ngari://chat?prompt={}", "%F0%9F%A7%BE".repeat(count));
        assert_eq!(prompt(&link(1500)).unwrap().chars().count(), 1500);
        let too_long = PromptError::TooLong { length: 1501, limit: 1500 };
        assert_eq!(prompt(&link(1501)), Err(too_long.into()));
    }

    #[test]
    fn a_link_that_could_be_read_two_ways_is_refused() {
        for (link, error) in [
            ("https://chat?prompt=a", LinkError::NotAChatLink),
            ("ngari://pay?prompt=a", LinkError::NotAChatLink),
            ("ngari://chat?node=a", LinkError::NoPrompt),
            ("ngari://chat?prompt=", PromptError::Empty.into()),
            ("ngari://chat?prompt=a&prompt=b", LinkError::SeveralPrompts),
            ("ngari://chat?prompt=pay #12 only", LinkError::Unescaped('#')),
            ("ngari://chat?prompt=sum up & do not send", LinkError::Unescaped('&')),
            ("ngari://chat?prompt=cut%2", LinkError::BadEncoding),
            ("ngari://chat?prompt=cut%C3", LinkError::BadEncoding),
            ("ngari://chat?prompt=a%00b", PromptError::Control('\0').into()),
        ] {
            assert_eq!(prompt(link), Err(error), "{link}");
        }
    }
}
