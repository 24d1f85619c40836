//! Writes XML elements as text.

/// Returns an element that holds text. `tag` is its name, followed by any attributes.
pub(crate) fn leaf(tag: &str, text: impl ToString) -> String {
    format!("<{tag}>{}</{}>\n", escaped(&text.to_string()), name(tag))
}

/// Returns an element that holds others. An empty string stands for an absent one.
pub(crate) fn branch(tag: &str, children: &[String]) -> String {
    let inner: String = children.concat().lines().map(|line| format!("  {line}\n")).collect();
    format!("<{tag}>\n{inner}</{}>\n", name(tag))
}

pub(crate) fn document(root: &str, children: &[String]) -> String {
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", branch(root, children))
}

/// Returns the elements for any number of values, which may be an `Option`.
pub(crate) fn each<T>(
    values: impl IntoIterator<Item = T>,
    element: impl FnMut(T) -> String,
) -> String {
    values.into_iter().map(element).collect()
}

pub(crate) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn name(tag: &str) -> &str {
    tag.split_once(' ').map_or(tag, |(name, _)| name)
}
