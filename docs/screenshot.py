"""Take the README's picture of the F-test explorer, in JupyterLab. In the clone: python -m docs.screenshot"""

from pathlib import Path
from tempfile import TemporaryDirectory

from labkit.cli.refresh import METADATA
from tests.browser.lab import browser_page, jupyterlab, open_notebook, run_all
from tests.cli.making import code, save

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        save(Path(folder, "f.ipynb"), code("import labkit as lk\nlk.explore.f_test()"), **METADATA)
        with jupyterlab(folder) as server, browser_page(scale=2) as page:
            open_notebook(page, server, "f.ipynb")
            run_all(page)
            page.wait_for_selector(".labkit-numbers")
            page.locator(".labkit-explorer").screenshot(
                path=Path(__file__).with_name("images") / "f_test.png"
            )
