"""The examples of the manual and the notebook, and the docstrings."""

import ast
import base64
import doctest
import inspect
import json
import re
from pathlib import Path

import pytest

import farlife

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_a_page(page):
    """Blocks of `python` are run, and the output in blocks of `pycon` is checked too."""
    blocks = re.findall(r"^```(python|pycon)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    assert blocks
    names, runner = {}, doctest.DocTestRunner()
    for kind, code in blocks:
        if kind == "python":
            exec(code, names)
        else:
            examples = doctest.DocTestParser().get_doctest(code, names, page, page, 0)
            assert runner.run(examples, clear_globs=False).failed == 0
            names = examples.globs


def test_the_notebook(capsys):
    """Each cell prints and shows what the file says that it does."""
    notebook, names = json.loads((ROOT / "python/example.ipynb").read_text()), {}
    for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
        *statements, last = ast.parse("".join(cell["source"])).body
        exec(compile(ast.Module(statements, []), "cell", "exec"), names)
        value = eval(ast.unparse(last), names)
        [output] = cell["outputs"]
        assert (repr(value), capsys.readouterr().out) == ("".join(output["data"]["text/plain"]), "")
        if "image/png" in output["data"]:
            # The header has the size. The rest depends on the compressor.
            assert value._repr_png_()[:24] == base64.b64decode(output["data"]["image/png"])[:24]


def test_all_that_is_public_has_a_docstring():
    assert doctest.testmod(farlife) == (0, 2)
    public = [getattr(farlife, name) for name in farlife.__all__ if name != "__version__"]
    for native in [farlife.Pattern, farlife.Search]:
        public += [member for name, member in inspect.getmembers(native) if name[0] != "_"]
    assert [item for item in public if not item.__doc__] == []
