"""The Sphinx extension that turns notebooks into the site. See docs/architecture.md."""

import sys
from typing import Any

# JupyterLab installs this checker of web addresses, and nbformat's jsonschema then imports it if
# it can. No notebook needs it, and it would add over a second to every command.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def setup(app: Any) -> dict[str, Any]:
    # Imported here so that `python -m publish.refresh` does not wait for Sphinx.
    from publish.site.extension import connect

    connect(app)
    return {"version": "1", "parallel_read_safe": False}
