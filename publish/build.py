"""Build the site with Jupyter Book: python -m publish.build."""

import gc
import sys

import yaml

from publish import project


def build() -> None:
    """Jupyter Book refuses a part with no pages, so it gets a copy of _toc.yml without those."""
    try:
        settings = project.read_settings(project.ROOT / "_config.yml")
        contents = project.contents()
    except project.SettingsError as error:
        sys.exit(str(error))
    if not isinstance(settings.get("title", ""), str):
        sys.exit("The title in _config.yml is not read as text. Put it in quotes.")
    gc.set_threshold(50_000)  # Nearly all that a build makes is in use until its end.
    from jupyter_book.cli.main import main
    from sphinx_external_toc.parsing import MalformedError, parse_toc_data

    try:
        parse_toc_data(contents)
    except MalformedError as error:
        sys.exit(f"_toc.yml cannot be used: {error}")
    toc = project.CACHE / "toc.yml"
    toc.parent.mkdir(parents=True, exist_ok=True)
    toc.write_text(yaml.safe_dump(contents), encoding="utf-8")
    options = ["--warningiserror", "--keep-going", "--quiet"]
    main(["build", str(project.ROOT), f"--toc={toc}", *options])


if __name__ == "__main__":
    build()
