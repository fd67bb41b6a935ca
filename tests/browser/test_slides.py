"""Slides as a class sees them, on a small projector."""

import base64
import io

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

FAULTS = """() => slides.flatMap((slide, index) => {
  show(index);
  const content = slide.querySelector(".content");
  const faults = [];
  for (const answer of content.querySelectorAll(":scope > details")) {
    answer.open = true;
    const box = answer.getBoundingClientRect();
    if (box.right > innerWidth || box.bottom > innerHeight) faults.push(`${index + 1}: the answer is off the screen`);
  }
  for (const element of content.querySelectorAll(":not(svg *, math *)")) {
    const size = parseFloat(getComputedStyle(element).fontSize) * content.style.zoom;
    if (element.innerText?.trim() && size < 14) faults.push(`${index + 1}: ${size} px`);
  }
  return faults;
})"""


def shown(lab, deck):
    page = lab.visit("about:blank")
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(deck.as_uri())
    return page


@pytest.mark.parametrize(
    ("name", "asking"), [("03-model-quality", "[data-part]"), ("11-input-design", ".content > details")]
)
def test_every_step_and_answer_shows_and_no_text_is_small(lab, cli, tmp_path, name, asking):
    assert cli("slides", lab.course / f"notebooks/{name}.ipynb", "-o", tmp_path)[0] == 0
    page = shown(lab, tmp_path / f"{name}.html")
    assert page.locator(asking).count() > 0
    assert page.evaluate(FAULTS) == []


@pytest.fixture
def lesson(tmp_path):
    Image.new("RGB", (60, 30), "teal").save(png := io.BytesIO(), "png")
    (tmp_path / "그림 1.png").write_bytes(png.getvalue())
    (tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="60" height="30"><circle r="30"/></svg>'
    )
    text = (
        "# Own\n\n![](<그림 1.png>) <img src='a.svg'> ![](attachment:pasted.png)\n\n"
        "$x^2 < a_1 * b_1$ is not `$y$`, and costs from $5 to $6.\n\n$$\\frac{1}{2}$$\n\n"
        "\\begin{align}a &= b\\\\ c &< d\\end{align}"
    )
    attachments = {"pasted.png": {"image/png": base64.b64encode(png.getvalue()).decode()}}
    code = "from IPython.display import SVG, Markdown, Math\ndisplay(SVG('a.svg'), Math('e^x'), Markdown('**bold**'))"
    cells = [new_markdown_cell(text, attachments=attachments), new_code_cell(code)]
    nbformat.write(new_notebook(cells=cells), tmp_path / "own.ipynb")
    return tmp_path / "own.ipynb"


def test_images_and_formulas_show(lab, cli, lesson, tmp_path):
    deck = tmp_path / "slides/own.html"
    deck.parent.mkdir()
    deck.write_text("mine")
    assert cli("slides", lesson, "-o", deck.parent)[0] == 0
    assert (deck.parent / "kept/own-1.html").read_text() == "mine"
    page = shown(lab, deck)
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth)") == [60] * 4
    assert (page.locator("math").count(), page.locator("msup").count(), page.locator("mfrac").count()) == (4, 2, 1)
    assert "is not $y$, and costs from $5 to $6." in page.locator("body").inner_text()
    assert page.locator(".content strong").inner_text() == "bold"


def test_a_missing_image_is_named(cli, lesson, tmp_path):
    (tmp_path / "그림 1.png").unlink()
    assert f"{lesson}: The image `그림 1.png` is not there." in cli("slides", lesson, "-o", tmp_path / "slides")[2]
