//! Looks values up in an e-invoice's XML.

use jiff::civil::Date;
use roxmltree::Node;
use rust_decimal::Decimal;

/// The elements at a path below `root`. Unless it starts with `=`, a step matches any name that ends
/// with it, since the versions of CII differ in how their names begin.
pub(super) fn all<'a>(root: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![root], |nodes, step| {
        let fits = |node: &Node| match (node.tag_name().name(), step.strip_prefix('=')) {
            (name, Some(whole)) => name == whole,
            (name, None) => name.ends_with(step),
        };
        nodes.iter().flat_map(Node::children).filter(fits).collect()
    })
}

/// The texts at a path that are not blank.
pub(super) fn texts<'a>(root: Node<'a, 'a>, path: &str) -> Vec<&'a str> {
    all(root, path)
        .iter()
        .filter_map(Node::text)
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .collect()
}

pub(super) fn text<'a>(root: Node<'a, 'a>, path: &str) -> Option<&'a str> {
    texts(root, path).first().copied()
}

pub(super) fn date(root: Node, path: &str) -> Option<Date> {
    let written = text(root, path)?;
    written.get(..10).and_then(|day| day.parse().ok()).or_else(|| written.parse().ok())
}

pub(super) fn number(node: Node) -> Option<Decimal> {
    let value: Decimal = node.text()?.trim().parse().ok()?;
    (value.abs() < Decimal::from(10u64.pow(15))).then_some(value)
}

pub(super) fn number_at(root: Node, path: &str) -> Option<Decimal> {
    number(*all(root, path).first()?)
}
