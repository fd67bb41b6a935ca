from playwright.sync_api import expect

TABLE = 'editor = mbt.edit(mbt.read("condition,age: 0..120,< 18,> 18\\naction,fare,5,10"))\neditor'
PROCESS = '''process = mbt.read("""process
start s
xor Way?
task Post, Mail
and Both
s -> Way? -> Post, Mail -> Both
""")'''


def test_a_gap_is_closed_with_one_click_and_the_hit_rule_lights_up(lab):
    page = lab.run(TABLE)
    expect(page.locator(".mbt-summary")).to_have_text("1 error.")
    page.get_by_role("button", name="+ missing").click()
    expect(page.get_by_label("R3 row 1")).to_have_value("18")
    page.get_by_label("R3 row 2").fill("7")
    expect(page.locator(".mbt-summary")).to_have_text("No findings.")
    page.get_by_label("Try age").fill("18")
    expect(page.locator("th[aria-current]")).to_have_attribute("data-rule", "R3")
    expect(page.locator(".mbt-decision")).to_have_text("R3: fare = 7")


def test_typing_in_cells_and_headings_lints_as_it_goes(lab):
    page = lab.run(TABLE)
    cell = page.get_by_label("R2 row 1")
    cell.fill("")
    cell.press_sequentially(">= 17", delay=40)
    expect(page.locator(".mbt-finding")).to_contain_text("rule-conflict")
    expect(cell).to_have_value(">= 17")
    page.locator(".mbt-finding button").click()
    page.get_by_role("button", name="Narrow R2").click()
    expect(page.locator(".mbt-summary")).to_have_text("No findings.")
    page.get_by_role("button", name="+ Condition").click()
    page.get_by_label("Condition 2", exact=True).fill("학생")
    page.get_by_label("R1 row 2").fill("Y")
    expect(page.get_by_label("Try 학생")).to_be_visible()
    page.get_by_role("button", name="Decision tree").click()
    expect(page.locator(".mbt-diagram")).to_contain_text("no rule")


def test_tokens_move_and_a_deadlock_replays(lab):
    page = lab.run(PROCESS, "mbt.simulate(process)")
    page.get_by_role("button", name="Way? Mail").click()
    expect(page.locator(".mbt-now")).to_contain_text("Mail")
    page.get_by_label("Replay a finding").select_option(index=1)
    expect(page.locator(".mbt-now")).to_contain_text("Both")
    page.get_by_role("button", name="Back").click()
    expect(page.locator(".mbt-now")).to_contain_text("Post")


def test_a_process_is_repaired_as_text(lab):
    page = lab.run(PROCESS, "mbt.edit(process)")
    expect(page.locator(".mbt-finding").first).to_contain_text("deadlock")
    text = page.get_by_label("The model as text")
    text.fill(text.input_value().replace("and Both", "xor Both"))
    expect(page.locator(".mbt-summary")).to_have_text("1 note.")


def test_a_process_is_edited_by_clicks(lab):
    cell = "%%model claim\nprocess\nlane Clerk\n  start S\n  task Pay  # by wire\nlane Boss\n  end E\nS -> Pay -> E"
    page = lab.run(cell, "mbt.edit(claim)")
    text = page.get_by_label("The model as text")

    def press(*names):
        for name in names:
            page.locator(".mbt").get_by_role("button", name=name, exact=True).first.click()
            lab.settle(page)

    press("+ Gateway")
    page.locator(".mbt").get_by_label("Name", exact=True).fill("큰 금액?")
    page.get_by_label("Stands in").select_option(label="Boss")
    press("Add", "flow F1")
    page.get_by_label("To", exact=True).fill("큰 금액?")
    press("Apply", "node 큰 금액?", "node Pay")
    page.get_by_label("Condition", exact=True).fill("sum < 100")
    press("Add", "node 큰 금액?", "node E")
    page.get_by_label("Condition", exact=True).fill("else")
    press("Add", "node Pay", "lane /Boss", "node E", "Delete", "↶ Undo")
    expect(text).to_have_value(
        "process\nlane Clerk\n  start S\nlane Boss\n  end E\n  xor 큰 금액?\n  task Pay  # by wire\n"
        "S -> 큰 금액?\nPay -> E\n큰 금액? -> Pay : [sum < 100]\n큰 금액? -> E : [else]\n"
    )


def test_a_form_under_a_tall_process_comes_into_sight(lab):
    lanes = "".join(f"lane Desk {n}\n  task Job {n}\n" for n in range(8))
    flows = " -> ".join(f"Job {n}" for n in range(8))
    page = lab.run(f"%%model jobs\nprocess\n{lanes}  start S\n  end E\nS -> {flows} -> E", "mbt.edit(jobs)")
    page.set_viewport_size({"width": 768, "height": 500})
    page.locator(".mbt").get_by_role("button", name="node Job 0", exact=True).click()
    expect(page.get_by_role("button", name="Apply")).to_be_in_viewport()


def test_one_click_runs_all_the_layers(lab):
    page = lab.run('mbt.simulate(mbt.load("notebooks/returns/returns.layers"))')
    for task in ("Request return", "Collect", "Receive", "Inspect"):
        page.get_by_role("button", name=task, exact=True).click()
    expect(page.locator(".mbt-now")).to_contain_text("Pay, Approved")
    expect(page.locator(".mbt-now")).to_contain_text("owed = 100")
