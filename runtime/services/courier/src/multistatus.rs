//! Reads WebDAV's 207 answer (RFC 4918, section 13), in which each resource, and each group of its
//! properties, has a status of its own.

use roxmltree::{Document, Node};

/// One resource in a 207 answer.
#[derive(Clone, Copy)]
pub(crate) struct Resource<'a>(Node<'a, 'a>);

pub(crate) fn children<'a>(node: Node<'a, 'a>, name: &str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

/// `None` if the document is some other XML, such as a login page.
pub(crate) fn resources<'a>(document: &'a Document<'a>) -> Option<Vec<Resource<'a>>> {
    let root = Some(document.root_element()).filter(|it| it.tag_name().name() == "multistatus")?;
    Some(children(root, "response").map(Resource).collect())
}

/// The code of a line such as `HTTP/1.1 403 Forbidden` below `node`, unless it means success.
fn failure_of(node: Node) -> Option<u16> {
    let line = children(node, "status").next()?.text()?;
    let code = line.split_whitespace().find_map(|word| word.parse().ok())?;
    (!(200..300).contains(&code)).then_some(code)
}

impl<'a> Resource<'a> {
    /// The resource's addresses. A server may report one failure for several.
    pub(crate) fn links(self) -> impl Iterator<Item = &'a str> {
        children(self.0, "href").filter_map(|href| href.text()).map(str::trim)
    }

    /// The property, if the server has given it with a status of success.
    pub(crate) fn property(self, name: &str) -> Option<Node<'a, 'a>> {
        let groups = children(self.0, "propstat").filter(|group| failure_of(*group).is_none());
        groups
            .flat_map(|group| children(group, "prop"))
            .find_map(|prop| children(prop, name).next())
    }

    /// The addresses that a property lists.
    pub(crate) fn links_in(self, name: &str) -> impl Iterator<Item = &'a str> {
        let hrefs = self.property(name).into_iter().flat_map(|it| children(it, "href"));
        hrefs.filter_map(|href| href.text()).map(str::trim)
    }

    /// The status with which the resource as a whole has failed.
    pub(crate) fn failure(self) -> Option<u16> {
        failure_of(self.0)
    }

    /// The status with which the resource, or this property of it, has failed.
    pub(crate) fn failure_for(self, name: &str) -> Option<u16> {
        let holds_it =
            |group: &Node| children(*group, "prop").any(|it| children(it, name).count() > 0);
        self.failure()
            .or_else(|| children(self.0, "propstat").filter(holds_it).find_map(failure_of))
    }
}
