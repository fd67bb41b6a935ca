from playwright.sync_api import expect


def test_a_paper_outlives_a_reload_and_ends_by_itself(lab):
    page = lab.run('mbt.practice("exam", 5)')
    page.get_by_role("button", name="Start the clock").dblclick()
    page.locator(".mbt-option").nth(1).click()
    expect(page.get_by_role("button", name="1 ●")).to_be_visible()
    lab.save_by_keys(page)
    page.reload()
    lab.wait_for_kernel(page)
    lab.command(page, "notebook:run-all-cells")
    expect(page.get_by_role("button", name="1 ●")).to_be_visible()

    # The page's own ticks end it, with no click.
    nearly_over = "datetime.now(UTC) - timedelta(minutes=30, seconds=-6)"
    page = lab.run(
        'from datetime import *\nexam = mbt.practice("exam", 5)',
        f'exam.file.change("started", lambda _: str({nearly_over}))\nmbt.practice("exam", 5)',
    )
    expect(page.locator(".mbt-card")).to_contain_text("The time ran out.")
