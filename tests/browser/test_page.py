import os
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from support.browser import control, lab_settings, press, settled
from support.clicks import choose, play_to_the_end
from support.room import until

# anywidget gives a widget's script two seconds to load, which a busy machine can overrun.
SLOW_START = "AbortSignal.timeout = AbortSignal.timeout.bind(AbortSignal, 0)"


@pytest.fixture
def command(chromium, tmp_path):
    """The bare command, and the address that it prints."""
    with subprocess.Popen(
        [sys.executable, "-m", "paizhuo.widgets", "--no-browser"],
        env=os.environ | lab_settings(tmp_path),
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        yield process, next(line for line in process.stdout if line.startswith("http")).strip()
        process.terminate()


def by_keyboard(page, name):
    """Reach a card by the arrow keys, and a button by its own key."""
    settled(control(page, name)).wait_for()
    if name.startswith("move:"):
        page.keyboard.press(control(page, name).get_attribute("aria-keyshortcuts"))
        return
    for _ in range(page.locator(".pz-slot").count() + 1):
        if page.evaluate("document.activeElement.dataset.do") == name:
            page.keyboard.press("Enter")
            return
        page.keyboard.press("ArrowRight")
    pytest.fail(f"the arrow keys never reach {name}")


def listening(address):
    with socket.socket() as probe:
        return probe.connect_ex((address.hostname, address.port)) == 0


def test_the_bare_command_serves_a_table_that_outlives_a_reload(command, new_page):
    process, address = command
    assert urlsplit(address).hostname == "127.0.0.1"
    stranger = new_page()
    assert "login" in stranger.request.get(address.partition("?")[0]).url

    page = new_page()
    page.add_init_script(SLOW_START)
    page.goto(address)
    expect(control(page, "bots")).to_be_focused()
    assert "import" not in page.inner_text("body")
    press(page, "bots")
    choose(page, seats="2", hands="1", pace="instant")
    press(page, "deal")
    # One time in 250 the bot goes out before the player has had a turn.
    asked = page.locator(".pz-asked")
    dealt = asked.or_(control(page, "scores"))
    dealt.wait_for()
    while not asked.count():
        press(page, "scores")
        press(page, "again")
        dealt.wait_for()
    table = page.locator(".pz-hand, .pz-fingerprint").all_inner_texts()
    page.reload()
    asked.wait_for()
    assert page.locator(".pz-hand, .pz-fingerprint").all_inner_texts() == table
    assert play_to_the_end(page, press=by_keyboard)[0] > 0

    # A second match, of the other game.
    press(page, "lobby")
    press(page, "bots")
    press(page, "game:four-colours")
    choose(page, hands="1")
    settled(control(page, "deal")).wait_for()
    control(page, "name").press("Enter")
    play_to_the_end(page, press=by_keyboard)
    settled(control(page, "scores")).wait_for()
    page.keyboard.press("n")
    expect(page.get_by_text("all signed these scores.")).to_be_visible()

    # The record, sent back as a file, opens in Chinese and in the dark.
    record = page.locator(".pz-path").inner_text().partition("saved as ")[2]
    choose(page, language="zh-Hans")
    press(page, "theme")
    press(page, "lobby")
    press(page, "replay")
    control(page, "file").set_input_files(record)
    expect(page.locator(".pz-frame[data-theme=dark]")).to_contain_text("记录无误")

    # Even killed outright, the command takes its server and its kernel with it.
    process.kill()
    until(lambda: not listening(urlsplit(address)))
    expect(page.get_by_text("程序没有回应")).to_be_visible()
