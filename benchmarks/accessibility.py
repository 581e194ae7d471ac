"""What axe-core finds, as the docs' table. Run it with: python benchmarks/accessibility.py PATH/TO/axe.min.js

`npm install axe-core` puts that file in node_modules/axe-core.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.browser.demo import demo_server, open_demo  # noqa: E402
from tests.browser.lab import browser_page, jupyterlab, open_notebook, run_all  # noqa: E402

# Each broken rule, and whether it is broken inside the part of the page that the course makes.
VIOLATIONS = """async ours => (await axe.run(document, {elementRef: true})).violations
    .flatMap(rule => rule.nodes.map(node => [rule.id, Boolean(node.element?.closest(ours))]))"""


def print_row(name: str, page: Page, axe: str, ours: str) -> None:
    page.evaluate(axe)
    found = page.evaluate(VIOLATIONS, ours)
    columns = [sorted({f"`{rule}`" for rule, inside in found if inside == side}) for side in (True, False)]
    print("|", name, "|", " | ".join(", ".join(rules) or "None" for rules in columns), "|", flush=True)


def main(axe: str) -> None:
    print("| Page | In the course's text and outputs | In JupyterLab's own interface |\n|---|---|---|")
    with TemporaryDirectory() as folder, browser_page() as page:
        for part in ("notebooks", "exercises"):
            shutil.copytree(ROOT / part, Path(folder, part))
        for theme in ("light", "dark"):
            with jupyterlab(folder, dark=theme == "dark") as server:
                for path in ("notebooks/04_f_tests.ipynb", "exercises/04_f_tests.ipynb"):
                    open_notebook(page, server, path)
                    run_all(page)
                    print_row(f"{path}, {theme}", page, axe, ".jp-RenderedMarkdown, .jp-OutputArea-output")
        for week in ("4", "17"):
            with demo_server(week, folder) as server:
                open_demo(page, server)
                print_row(f"The demo of week {week}", page, axe, "html")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).read_text(encoding="utf-8"))
