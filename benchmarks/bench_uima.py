"""Reading XMI and JSON CAS, beside dkpro-cassis. Each side loads the type system once."""

from inputs import create_inputs
from timing import Case, make_command, make_read_workload, make_script_workloads

CASSIS = """
import cassis, pathlib
path = pathlib.Path(path)
types = [cassis.load_typesystem(file) for file in sorted(path.rglob("TypeSystem.xml"))[:1]]
for file in path.rglob("*.xmi"):
    cassis.load_cas_from_xmi(file, *types)
for file in path.rglob("*.json"):
    cassis.load_cas_from_json(file.open("rb"))
"""


def iter_cases(data, temp_directory):
    inputs = {
        "XMI, 4 letters": data / "tools/xmi/grascco",
        "XMI, SitEnt's 6 files": data / "sitent/annotated_xmi",
        "XMI, 10 MB": create_inputs("uima", data, temp_directory)[1],
        "JSON CAS, 4 letters": data / "tools/jsoncas/grascco",
    }
    for name, path in inputs.items():
        goal = 1 / 3 if "XMI" in name else 1 / 2
        peer_command, peer_call = make_script_workloads(CASSIS, path)
        yield Case(f"read {name}, library", make_read_workload(path, jobs=1), "cassis", peer_call, goal)
        yield Case(f"validate {name}", make_command("validate", path), "cassis", peer_command, None)
