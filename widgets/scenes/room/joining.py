"""Finding a table, to sit at or to watch."""

from collections.abc import Sequence
from functools import partial

from paizhuo.engine import Problem
from paizhuo.p2p.mesh.code import read_code
from paizhuo.widgets.presenter.titles import game_title
from paizhuo.widgets.scenes.form import Form
from paizhuo.widgets.scenes.host import FoundTable
from paizhuo.widgets.scenes.markup import Child, Node, button, h
from paizhuo.widgets.scenes.room.screen import Navigator, Screen
from paizhuo.widgets.scenes.room.setup import name_field, typed_name


class JoinScreen(Screen):
    name = "join"

    def __init__(self, room: Navigator, watch: bool) -> None:
        super().__init__(room)
        self._watch = watch
        self._form = Form(name=room.host.store.preferences().name)
        self._found: Sequence[FoundTable] | None = None
        """None while the search goes on."""
        self._trouble: Problem | None = None
        if room.host.tables.lan:
            self._look()

    def title(self) -> str:
        return self.words("room.way.watch" if self._watch else "room.way.join")

    def _look(self) -> None:
        def found(result: Sequence[FoundTable] | Exception) -> None:
            with self.room.changing():
                self._found = () if isinstance(result, Exception) else result
                if isinstance(result, Problem):
                    self._trouble = result
                elif isinstance(result, Exception):
                    raise result

        self._found = self._trouble = None
        self.room.host.tables.find(found)

    def _search(self) -> Child:
        words = self.words
        if self._found:
            tables = h("div", "stack", map(self._table, self._found))
        else:
            none = words("room.looking" if self._found is None else "room.none-found")
            why = words.tell(self._trouble) if self._trouble else none
            tables = h("p", "quiet", why, role="status")
        again = self.button("look", self._look, "small", disabled=self._found is None)
        return [h("div", "row spaced", h("h2", "heading", words("room.found")), again), tables]

    def draw(self) -> Child:
        words, form = self.words, self._form
        fields = [
            not self._watch and name_field(words, form),
            form.text("code", words("room.field.code"), inputmode="tel", placeholder="42-815-307"),
            self.room.host.tables.lan
            and form.text("address", words("room.field.address"), placeholder="192.168.1.20:50000"),
        ]
        return h(
            "form",
            "column panel",
            self.room.host.tables.lan and self._search(),
            h("div", "fields", fields),
            h("p", "quiet", words("room.code.about")),
            self.button(
                "look-on" if self._watch else "sit", self._enter, "primary big", type="submit"
            ),
        )

    def _table(self, found: FoundTable) -> Node:
        words = self.words
        state = words("room.in-play") if found.playing else words("room.free", count=found.free)
        return button(
            f"found:{found.address}",
            partial(self._form.values.update, code=f"{found.number}-", address=found.address),
            "found",
            h("strong", "seal", str(found.number)),
            h("strong", "", game_title(words, found.game)),
            h("span", "quiet", state),
            aria_pressed=self._form["address"] == found.address,
            disabled=not self._watch and (found.playing or not found.free),
            data_then="code",
        )

    def _enter(self) -> None:
        form = self._form
        name = None if self._watch else typed_name(form)
        read_code(form["code"])
        if name:
            self.room.host.store.remember(name=name)
        at = form["address"].strip() or None
        tables, pace = self.room.host.tables, self.room.pace
        join = partial(tables.join, form["code"], name=name, at=at, watch=self._watch, pace=pace)
        self.room.open_table("room.busy.joining", join)
