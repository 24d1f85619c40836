//! The XMP metadata by which a file declares itself as PDF/A-3 and as Factur-X.

use html_escape::encode_text;
use ngari_sales::Sheet;

/// Factur-X prescribes this name for the embedded file.
pub(crate) const E_INVOICE_NAME: &str = "factur-x.xml";
const FACTUR_X: &str = "urn:factur-x:pdfa:CrossIndustryDocument:invoice:1p0#";

/// Each property of Factur-X, with its value and its description.
const PROPERTIES: [(&str, &str, &str); 4] = [
    ("DocumentFileName", E_INVOICE_NAME, "The name of the embedded invoice"),
    ("DocumentType", "INVOICE", "The kind of the embedded document"),
    ("Version", "1.0", "The version of the Factur-X schema"),
    ("ConformanceLevel", "EN 16931", "The profile of the embedded invoice"),
];

pub(crate) fn xmp(sheet: &Sheet) -> String {
    let title = encode_text(&sheet.title);
    let author = encode_text(sheet.sender.first().map_or("", String::as_str));
    let factur_x = if sheet.e_invoice.is_some() { factur_x() } else { String::new() };
    format!(
        r#"<?xpacket begin="{BYTE_ORDER_MARK}" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:pdfaid="http://www.aiim.org/pdfa/ns/id/">
<pdfaid:part>3</pdfaid:part>
<pdfaid:conformance>B</pdfaid:conformance>
</rdf:Description>
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:title><rdf:Alt><rdf:li xml:lang="x-default">{title}</rdf:li></rdf:Alt></dc:title>
<dc:creator><rdf:Seq><rdf:li>{author}</rdf:li></rdf:Seq></dc:creator>
</rdf:Description>
{factur_x}</rdf:RDF>
</x:xmpmeta>
<?xpacket end="r"?>"#,
        BYTE_ORDER_MARK = '\u{FEFF}',
    )
}

/// PDF/A allows a property that it does not know only beside a schema that describes it.
fn factur_x() -> String {
    let values =
        PROPERTIES.map(|(name, value, _)| format!("<fx:{name}>{value}</fx:{name}>\n")).concat();
    let described = PROPERTIES.map(|(name, _, description)| {
        format!(
            r#"<rdf:li rdf:parseType="Resource">
<pdfaProperty:name>{name}</pdfaProperty:name>
<pdfaProperty:valueType>Text</pdfaProperty:valueType>
<pdfaProperty:category>external</pdfaProperty:category>
<pdfaProperty:description>{description}</pdfaProperty:description>
</rdf:li>
"#
        )
    });
    let described = described.concat();
    format!(
        r#"<rdf:Description rdf:about="" xmlns:fx="{FACTUR_X}">
{values}</rdf:Description>
<rdf:Description rdf:about="" xmlns:pdfaExtension="http://www.aiim.org/pdfa/ns/extension/"
 xmlns:pdfaSchema="http://www.aiim.org/pdfa/ns/schema#"
 xmlns:pdfaProperty="http://www.aiim.org/pdfa/ns/property#">
<pdfaExtension:schemas><rdf:Bag><rdf:li rdf:parseType="Resource">
<pdfaSchema:schema>Factur-X PDFA Extension Schema</pdfaSchema:schema>
<pdfaSchema:namespaceURI>{FACTUR_X}</pdfaSchema:namespaceURI>
<pdfaSchema:prefix>fx</pdfaSchema:prefix>
<pdfaSchema:property><rdf:Seq>
{described}</rdf:Seq></pdfaSchema:property>
</rdf:li></rdf:Bag></pdfaExtension:schemas>
</rdf:Description>
"#
    )
}
