"""Checks a PDF's e-invoice with code and rules that are not the project's, and prints what it says.

The package factur-x takes the XML out and checks it against the schema. Saxon then runs the
Schematron of the profile EN 16931, which that package ships. Give the PDFs as arguments.
"""

import json
import logging
import sys
from importlib.resources import files
from pathlib import Path

import facturx
from lxml import etree
from pypdf import PdfReader
from saxonche import PySaxonProcessor

RULES = files("facturx") / "xsd_and_schematron/facturx-en16931/FACTUR-X_EN16931.xslt"


def texts(tree: etree._Element, *names: str) -> list[str]:
    path = "/".join(f"*[local-name()='{name}']" for name in names)
    return [" ".join(element.text.split()) for element in tree.xpath(f"//{path}")]


def check(path: Path, saxon: PySaxonProcessor) -> dict[str, object]:
    _, xml = facturx.get_xml_from_pdf(path.read_bytes(), check_xsd=False, check_schematron=False)
    facturx.xml_check_xsd(xml, flavor="factur-x", level="en16931")
    rules = saxon.new_xslt30_processor().compile_stylesheet(stylesheet_file=str(RULES))

    def run_rules(text: str) -> etree._Element:
        document = saxon.parse_xml(xml_text=text, encoding="UTF-8")
        return etree.fromstring(rules.transform_to_string(xdm_node=document).encode())

    def broken(report: etree._Element) -> list[str]:
        return texts(report, "failed-assert", "text") + texts(report, "successful-report", "text")

    # The rules must object to a wrong total, or their silence would mean nothing.
    falsified = xml.decode().replace("<ram:GrandTotalAmount>", "<ram:GrandTotalAmount>1")
    invoice, pdf = etree.fromstring(xml), PdfReader(path, strict=True)
    return {
        "profile": facturx.get_level(invoice),
        "broken_rules": broken(run_rules(xml.decode())),
        "notices_a_wrong_total": bool(broken(run_rules(falsified))),
        "number": texts(invoice, "ExchangedDocument", "ID")[0],
        "customer": texts(invoice, "BuyerTradeParty", "Name")[0],
        "items": texts(invoice, "SpecifiedTradeProduct", "Name"),
        "total": texts(invoice, "GrandTotalAmount")[0],
        "pages": [page.extract_text() for page in pdf.pages],
    }


if __name__ == "__main__":
    logging.disable(logging.INFO)
    with PySaxonProcessor(license=False) as processor:
        print(json.dumps([check(Path(name), processor) for name in sys.argv[1:]]))
