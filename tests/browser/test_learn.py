"""From `paizhuo learn` through a first exercise, by clicking."""

import os
import subprocess
import sys

from playwright.sync_api import expect

from paizhuo.lessons.progress import Tally
from paizhuo.widgets.native.progress import read
from support.browser import (  # noqa: F401
    chromium,
    click,
    control,
    lab_settings,
    new_page,
    press,
    settled,
    wait_for_kernel,
)


def run_cell(page, code):
    cell = page.locator(".jp-CodeCell:visible", has_text=code)
    cell.locator(".cm-content").click()
    page.keyboard.press("Shift+Enter")
    return cell


def test_a_newcomer_does_the_first_exercise(new_page, tmp_path):  # noqa: F811
    settings = lab_settings(tmp_path)
    command = [sys.executable, "-m", "paizhuo.widgets", "learn", tmp_path / "mine", "--no-browser"]
    with subprocess.Popen(
        command, env=os.environ | settings, stdout=subprocess.PIPE, encoding="utf-8"
    ) as learn:
        try:
            page = new_page(viewport={"width": 1366, "height": 1400})
            page.goto(next(line for line in learn.stdout if line.startswith("http")).strip())
            wait_for_kernel(page)
            welcome = run_cell(page, "course.begin")
            control(welcome, "name").press_sequentially("Mimi")
            settled(welcome.locator("[type=submit]")).wait_for()
            page.keyboard.press("Enter")
            expect(welcome).to_contain_text("Ready, Mimi.")
            run_cell(page, "course.overview").get_by_role("link", name="The wheel of five").click()

            page.get_by_role("heading", name="What can you play on metal?").wait_for()
            picture = page.get_by_alt_text("Metal, wood, water, fire and earth")
            expect(picture).not_to_have_js_property("naturalWidth", 0)
            wait_for_kernel(page)
            expect(run_cell(page, "course.begin")).to_contain_text("Ready, Mimi.")
            table = run_cell(page, "first-move")
            press(table, "card:wood")
            press(table, "move:wood")
            expect(table).to_contain_text("That is not allowed.")
            press(table, "retry")
            press(table, "card:earth")
            press(table, "move:earth")
            expect(table).to_contain_text("All done here.")

            page.get_by_role("tab", name="start-1-here.ipynb").click()
            expect(page.locator("li", has_text="The wheel of five")).to_contain_text("1/11")
            hand_in = run_cell(page, "course.hand_in")
            press(hand_in, "export")
            with page.expect_download() as download:
                click(hand_in.get_by_role("link", name="Download the file"))
            progress = read(download.value.path())
        finally:
            learn.terminate()
    assert progress == read(tmp_path / "mine" / "en" / "progress-Mimi.json")
    tally = Tally("five-elements.answer", right=1, wrong=1, done=True, stars=2)
    assert (progress.name, progress.items) == ("Mimi", {"five-elements.answer/first": tally})
