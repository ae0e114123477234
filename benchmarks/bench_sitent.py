"""validate, convert and stats on the Situation Entities corpus."""

import shutil
from functools import partial

import xmlschema
from timing import BARE_XML, Case, make_command, make_script_command

import corpus_tools

# The structure alone: no label sets, no offsets, no ids.
XSD = """<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
<xs:complexType name="Word"><xs:simpleContent><xs:extension base="xs:string">
  <xs:attribute name="begin" type="xs:int"/><xs:attribute name="end" type="xs:int"/>
</xs:extension></xs:simpleContent></xs:complexType>
<xs:element name="document"><xs:complexType><xs:sequence>
  <xs:element name="segment" maxOccurs="unbounded"><xs:complexType><xs:sequence>
    <xs:element name="text" type="xs:string"/>
    <xs:element name="mainVerb" type="Word" minOccurs="0"/>
    <xs:element name="mainReferent" type="Word" minOccurs="0"/>
    <xs:element name="annotation" maxOccurs="unbounded"><xs:complexType>
      <xs:attribute name="annotator"/><xs:attribute name="seType"/><xs:attribute name="habituality"/>
      <xs:attribute name="mainReferentGenericity"/><xs:attribute name="mainVerbAspectualClass"/>
    </xs:complexType></xs:element></xs:sequence>
    <xs:attribute name="instanceid"/>
    <xs:attribute name="begin" type="xs:int"/><xs:attribute name="end" type="xs:int"/>
  </xs:complexType></xs:element>
</xs:sequence></xs:complexType></xs:element></xs:schema>"""
XMLSCHEMA = """
import pathlib, sys, xmlschema
schema = xmlschema.XMLSchema(sys.argv[1])
for path in pathlib.Path(sys.argv[2]).glob("*.xml"):
    schema.validate(path)
"""
IMPORTS = "import click, lxml.etree; from pydantic import BaseModel"
BARE_JSONL = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"


def iter_cases(data, temp_directory):
    corpus = data / "sitent/annotations_xml"
    small, validate = corpus / "wiki_blobfish.xml", make_command("validate", corpus)
    yield Case("validate SitEnt", validate, "xmlschema", make_script_command(XMLSCHEMA, XSD, corpus), 1 / 5)
    yield Case("validate SitEnt", validate, "bare lxml", make_script_command(BARE_XML, corpus), 4)
    yield Case(
        "validate SitEnt, one core", [*validate, "-j1"], "bare lxml", make_script_command(BARE_XML, corpus), 4
    )
    yield Case(
        "validate one small SitEnt file",
        make_command("validate", small),
        "imports",
        make_script_command(IMPORTS),
        1.8,
    )
    workload, peer_workload = (
        partial(corpus_tools.validate, small),
        partial(xmlschema.XMLSchema(XSD).validate, small),
    )
    yield Case("validate one small SitEnt file, library", workload, "xmlschema", peer_workload, 1 / 2)
    yield Case("stats SitEnt", make_command("stats", corpus), "validate", validate, 2)
    for name in ("xml", "jsonl", "csv", "sitent"):
        convert = make_command(
            "convert", corpus, "-o", temp_directory / f"as-{name}", "--to", name, "--force"
        )
        yield Case(f"convert SitEnt to {name}", convert, "validate", validate, 2)

    for name, bare_parse in (("xml", BARE_XML), ("jsonl", BARE_JSONL)):
        native = temp_directory / f"corpus.{name}"
        corpus_tools.convert(corpus, native)
        yield Case(
            f"validate SitEnt as {name}",
            make_command("validate", native),
            "bare parse",
            make_script_command(bare_parse, native),
            4,
        )

    for copy in range(10):
        for directory in ("annotations_xml", "raw_text"):
            shutil.copytree(
                data / "sitent" / directory,
                temp_directory / f"tenfold/{copy}/{directory}",
                copy_function=shutil.copyfile,
            )
        for path in temp_directory.glob(f"tenfold/{copy}/annotations_xml/*.xml"):
            with path.open("a") as stream:  # a byte-identical copy would not be read
                stream.write(f"<!-- copy {copy} -->\n")
    for name, *arguments in (
        ["validate"],
        ["stats"],
        ["convert", "-o", temp_directory / "tenfold.xml", "--force"],
    ):
        single = make_command(name, corpus, *arguments)
        yield Case(
            f"{name} 10 x SitEnt",
            make_command(name, temp_directory / "tenfold", *arguments),
            "1 x SitEnt",
            single,
            10,
        )
