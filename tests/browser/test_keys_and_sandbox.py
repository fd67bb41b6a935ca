import json

from playwright.sync_api import expect

import mbtlab as mbt

COUNTER = "%%model counter\nvar n: 0..9 = 0\nA --> A : tick [n < 9] / n += 1"


def test_jupyters_keys_work_after_a_click(lab):
    page = lab.run(COUNTER, "run = mbt.simulate(counter)", "run", "print('steps:', len(run.trace.steps))")
    expect(page.get_by_text("steps: 0")).to_be_visible()
    tick = page.get_by_role("button", name="tick", exact=True)
    tick.click()
    lab.save_by_keys(page)
    saved = json.loads((lab.course / page.evaluate("jupyterapp.shell.currentWidget.context.path")).read_bytes())
    assert saved["cells"][-1]["outputs"]

    # Letters that miss a field do not cut the cell. After Escape they are Jupyter's.
    page.keyboard.type("xddm")
    expect(page.locator(".jp-CodeCell")).to_have_count(5)
    page.keyboard.press("Escape")
    page.keyboard.press("a")
    expect(page.locator(".jp-CodeCell")).to_have_count(6)

    tick.click()
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-mod-active.jp-Cell")).to_contain_text("print(")
    page.keyboard.press("Shift+Enter")
    expect(page.get_by_text("steps: 2")).to_be_visible()


def test_shift_enter_in_a_text_box_runs_the_cell_and_keeps_the_typing(lab):
    page = lab.run(COUNTER, "mbt.edit(counter)", "'next'")
    text = page.get_by_label("The model as text")
    text.click()
    text.press("Control+End")
    page.keyboard.type("A --> B : leave")
    page.keyboard.press("Shift+Enter")
    expect(page.get_by_text("Your earlier work is back")).to_be_visible()
    expect(page.locator(".jp-mod-active.jp-Cell")).to_contain_text("next")
    assert text.input_value().endswith("\nA --> B : leave")


HOST = """async ([script, first]) => {
  const widget = (await import(URL.createObjectURL(new Blob([script], {type: "text/javascript"})))).default;
  let frame = first;
  const listeners = {};
  const send = async (message) => { frame = await window.kernel(message); listeners["change:frame"](); };
  widget.render({el: document.body, model: {get: () => frame, on: (name, call) => (listeners[name] = call), send}});
}"""


def in_sandbox(lab, panel):
    """The panel in a frame that, as VS Code's does, runs scripts and forbids forms to be submitted."""

    def kernel(message):
        panel._receive(message)
        return panel.frame

    page = lab.visit("about:blank")
    page.expose_function("kernel", kernel)
    page.set_content('<iframe sandbox="allow-scripts allow-same-origin" width="1100" height="900"></iframe>')
    frame = page.frames[1]
    frame.evaluate(HOST, [str(panel._esm), panel.frame])
    return frame


def test_forms_work_in_a_sandbox_by_click_and_by_enter(lab):
    editor = mbt.edit(mbt.machine("A --> B : go"))
    frame = in_sandbox(lab, editor)
    for name, send in [("C", frame.get_by_role("button", name="Add", exact=True).click), ("D", None)]:
        frame.get_by_role("button", name="+ State").click()
        frame.get_by_label("Name", exact=True).fill(name)
        if send:
            send()
        else:
            frame.get_by_label("Name", exact=True).press("Enter")
        expect(frame.get_by_label(f"state {name}")).to_be_visible()
    assert list(editor.model.state) == ["A", "B", "C", "D"]
