from importlib.util import find_spec
from pathlib import Path

import click

from .. import options


@options.make_command("samples", "samples -o my-samples")
@click.option("-o", "--output", metavar="DIRECTORY", default="samples", help="The output directory.")
@options.force
def run_command(output: str, force: bool) -> None:
    """Copy the sample corpora that the examples use."""
    from ...writing.output import open_atomic_output

    package = find_spec("corpus_tools.samples")  # importing it would leave bytecode among a clone's samples
    assert package and package.origin
    sample_directory = Path(package.origin).parent
    corpora = sorted(
        path for path in sample_directory.rglob("*") if path.is_file() and ".py" not in path.suffix
    )
    with open_atomic_output(output, is_directory=True, force=force, inputs=corpora) as staged:
        for path in corpora:
            staged.write(path.relative_to(sample_directory).as_posix(), path.read_bytes())
    click.echo(f"Wrote the samples to {output}.", err=True)
