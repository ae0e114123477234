"""The directory, file and attribute names of a SitEnt release."""

from corpus_tools.model import LAYOUT_PREFIX

ANNOTATIONS_DIRECTORY, RAW_TEXT_DIRECTORY = "annotations_xml", "raw_text"
CATEGORIES_FILE, SPLIT_FILE = "categories.csv", "train_test_split.csv"

ATTRIBUTE_BY_FIELD = {
    "situation_type": "seType",
    "genericity": "mainReferentGenericity",
    "habituality": "habituality",
    "aspect": "mainVerbAspectualClass",
}

INVERTED_MISSING_KEY = LAYOUT_PREFIX + "missing-otherwise"
"""The release writes an annotator's missing label as "" and omits the attribute for gold.

This extra lists the attributes of a judgement that do the opposite.
"""
