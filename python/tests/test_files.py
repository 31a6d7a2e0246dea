"""Files and pictures."""

import base64
import struct
import zipfile
from pathlib import Path

import pytest

import farlife
from farlife import Pattern

GUN = Pattern("gosper-gun")


@pytest.mark.parametrize("name", ["a.rle", "a.mc.gz", Path("é.mc")])
def test_a_saved_pattern_comes_back(name):
    later = GUN.advance(100).shift(-50, 7)
    later.save(name)
    back = farlife.load(name)
    assert (back, back.generation, back.author) == (later, 100, GUN.author)


def test_text():
    assert Pattern("xs4_33").rle() == "x = 2, y = 2, rule = B3/S23\n2o$2o!\n"
    assert Pattern(GUN.text("macrocell")) == GUN
    assert all(Pattern(name) for name in farlife.builtin_patterns())
    assert Pattern("x = 5, y = 4\n3o!", wrap=True).rule == "B3/S23:T5,4"
    with pytest.warns(UserWarning, match="rule"):
        GUN.with_rule("B36/S23").text("plaintext")


def test_only_load_reads_files():
    Path("glider").write_text("3o!")
    assert (Pattern("glider").population, farlife.load("glider").population) == (5, 3)
    with pytest.raises(ValueError, match="not a built-in name"):
        Pattern("-")


def test_collections():
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.writestr("one.rle", "x = 3, y = 1\n3o!")
        archive.writestr("two.rle", "x = 1, y = 1\no!\nx = 2, y = 1\n2o!")
        archive.writestr("bad.rle", "x = 1, y = 1\n?")
    with pytest.raises(ValueError, match=r"bad\.rle: line 2"):
        farlife.load_all("all.zip")
    with pytest.warns(UserWarning, match=r"bad\.rle"):
        patterns = farlife.load_all("all.zip", skip_bad=True)
    populations = {name: pattern.population for name, pattern in patterns.items()}
    assert populations == {"all.zip:one.rle": 3, "all.zip:two.rle#1": 1, "all.zip:two.rle#2": 2}
    assert all(farlife.load(name) == pattern for name, pattern in patterns.items())


def test_a_run_resumes_from_its_checkpoint():
    GUN.advance(300, checkpoint="run.mc")
    assert farlife.load("run.mc").generation == 300
    assert GUN.advance(300, checkpoint="run.mc", timeout=0) == GUN.advance(300)
    assert GUN.advance(600, checkpoint="run.mc") == GUN.advance(600)
    with pytest.raises(ValueError, match="at generation 600, past 10"):
        GUN.advance(10, checkpoint="run.mc")
    with pytest.raises(ValueError, match="another pattern"):
        Pattern("acorn").advance(900, checkpoint="run.mc")
    assert farlife.load("run.mc").generation == 600


@pytest.mark.parametrize("source", ["", "glider", "gosper-gun@+1e100", "glider@1e300,-1e300"])
def test_a_notebook_gets_a_picture_at_any_size(source):
    png = Pattern(source)._repr_png_()
    assert (png[:4], struct.unpack(">II", png[16:24])) == (b"\x89PNG", (640, 400))


def test_pictures():
    glider = Pattern("glider")
    assert str(glider.render(format="txt")) == ".O.\n..O\nOOO\n"
    assert str(glider.render(format="txt", crop=(0, 2, 4, 1))) == "OOO.\n"
    gif = glider.render("a.GIF", size=(90, 80), frames=4, follow=True)
    assert (gif.format, gif.size, gif.data) == ("gif", (90, 80), Path("a.GIF").read_bytes())
    assert base64.b64decode(gif._repr_mimebundle_()["image/gif"]).startswith(b"GIF89a")
    assert "<svg" in glider.render(format="svg")._repr_mimebundle_()["image/svg+xml"]
    choices = [{}, {"theme": "light"}, {"axes": True}, {"scale_bar": True}]
    assert len({glider.render(size=(300, 200), **choice).data for choice in choices}) == 4
