"""split on the Situation Entities corpus, relative to validate."""

from timing import Case, make_command


def iter_cases(data, temp_directory):
    corpus = data / "sitent/annotations_xml"
    options = ("-o", temp_directory / "splits", "--force", "--stratify", "situation_type")
    yield Case(
        "split SitEnt",
        make_command("split", corpus, *options),
        "validate",
        make_command("validate", corpus),
        3,
    )
    workload = make_command(
        "split", corpus, "-o", temp_directory / "dataset", "--force", "--to", "huggingface"
    )
    yield Case("split SitEnt to huggingface", workload, "validate", make_command("validate", corpus), 3)
