"""The widget's own script and styles in Chromium, joined straight to Python with no server."""

import re

import pytest
from playwright.sync_api import expect

from paizhuo.engine import five_elements, four_colours
from paizhuo.widgets import Board
from paizhuo.widgets.native.host import native_host
from paizhuo.widgets.scenes.board.scene import BoardScene
from support.bridge import load_script
from support.browser import control, settled

TROUBLES = """() => {
  const parts = ".pz-plate, .pz-pile, .pz-wheel, .pz-river, .pz-choice, .pz-group";
  const boxes = [...document.querySelectorAll(parts)].map((e) => [e, e.getBoundingClientRect()]);
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const outside = (box) => box.left < 0 || box.right > innerWidth || box.bottom > innerHeight;
  return boxes.flatMap(([e, box], at) => [
    ...(outside(box) ? [`${e.innerText} is off the screen`] : []),
    ...boxes.slice(at + 1).filter(([, other]) => meet(box, other))
      .map(([other]) => `${e.innerText} overlaps ${other.innerText}`),
  ]);
}"""
POSITIONS = {
    "five-elements": lambda: five_elements.position(
        ["metal wood wood water fire earth generate wild taiji", *[8] * 9], "metal wood+wood"
    ),
    "four-colours": lambda: four_colours.position(
        ["yK rP yP gP wP gKAE rRHC wRRR yAA rEE gRR", "[rAAA] [yRHC] [gK] yEE wHH", None, None],
        turn=3,
        discarded="gR",
        dead="rC yH gE wC rR yR",
    ),
}


def show(page, board):
    sent = []
    board.connect(sent.append)

    def receive(message):
        sent.clear()
        board.receive(message)
        return sent

    page.expose_function("toPython", receive)
    load_script(page, "async (message) => (await toPython(message)).forEach(hear)")
    page.locator(".pz-felt").wait_for()


@pytest.mark.parametrize("game", POSITIONS)
def test_nothing_overlaps_or_leaves_a_laptop_a_tablet_or_a_projector(new_page, game):
    board = Board(game, names=["Wolfeschlegelsteinhausen"] * 10)
    board.show(POSITIONS[game]().view(0), ["A line of the log."])
    page = new_page()
    show(page, board)
    for width, height, large in (1366, 768, False), (768, 1024, False), (1280, 800, True):
        page.set_viewport_size({"width": width, "height": height})
        page.locator(".pz-root").evaluate("(e, on) => e.classList.toggle('pz-large', on)", large)
        assert page.evaluate(TROUBLES) == [], (width, height)
    page.set_viewport_size({"width": 1280, "height": 300})
    assert page.evaluate(TROUBLES)


def test_large_type_on_a_page_shrinks_only_as_far_as_the_window_needs(new_page):
    class Page(BoardScene):
        def content(self):
            return "page", super().content()[1]

    game = "four-colours"
    board = Page(native_host(), game, names=["Wolfeschlegelsteinhausen"] * 10, large=True)
    board.show(POSITIONS[game]().view(0), ["A line of the log."])
    board.say("A long hint. " * 25)
    page = new_page(viewport={"width": 1366, "height": 600})
    show(page, board)
    root = page.locator(".pz-root")
    assert page.evaluate(TROUBLES) == []
    assert root.evaluate("(e) => parseFloat(getComputedStyle(e).fontSize)") < 14 * 1.3
    page.set_viewport_size({"width": 1000, "height": 1400})
    expect(root).to_have_css("font-size", "25.35px")


def test_a_move_by_touch_on_named_controls_flies_from_its_seat(new_page):
    board, dealer = Board("five-elements"), POSITIONS["five-elements"]()
    board.on_move(lambda move: (dealer.act(0, move), board.show(dealer.view(0))))
    board.show(dealer.view(0))
    page = new_page(
        viewport={"width": 768, "height": 1024}, has_touch=True, reduced_motion="no-preference"
    )
    show(page, board)
    page.evaluate("document.paizhuoCards")
    expect(page.locator(".pz-hand .pz-face-taiji")).to_have_css(
        "background-image", re.compile("png")
    )
    settled(page.get_by_role("button", name="taiji")).tap()
    expect(control(page, "card:taiji")).to_have_attribute("aria-pressed", "true")
    play = page.get_by_role("button", name="Play taiji")
    assert play.bounding_box()["height"] >= 44
    page.evaluate("flown = []; Element.prototype.animate = function () { flown.push(this) }; 0")
    settled(play).tap()
    expect(play).to_have_count(0)
    assert page.evaluate("flown.map((card) => [card.title, card.dataset.from])") == [
        ["taiji", "seat-0"]
    ]
