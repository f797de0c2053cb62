"""Choosing the terms of a new table, against bots or for the LAN."""

from functools import partial

from paizhuo.engine import Problem
from paizhuo.engine.game import AnyGame, HouseRule
from paizhuo.engine.games import GAMES
from paizhuo.p2p import limits
from paizhuo.p2p.core.charter import clean_name
from paizhuo.p2p.plugins import KNOWN_GAMES
from paizhuo.widgets.presenter.titles import choice_title, rule_title
from paizhuo.widgets.scenes.form import Form
from paizhuo.widgets.scenes.host import Done, OpenTable
from paizhuo.widgets.scenes.looks import look_of
from paizhuo.widgets.scenes.markup import Child, Node, button, h
from paizhuo.widgets.scenes.pieces import minis
from paizhuo.widgets.scenes.preferences import PACES
from paizhuo.widgets.scenes.room.screen import Navigator, Screen
from paizhuo.widgets.text.words import Words

HANDS = 1, 2, 3, 4, 6, 8, 12, 16
TIMERS = 10, 20, 30, 60, 120


def levels(words: Words, game: AnyGame) -> dict[str, str]:
    return {level: words(f"engine.bot.{level}") for level in game.bots}


def name_field(words: Words, form: Form) -> Node:
    return form.text("name", words("room.field.name"), maxlength=limits.NAME, data_focus=True)


def typed_name(form: Form) -> str:
    if not form["name"].strip():
        raise Problem("room.error.no-name")
    return clean_name(form["name"])


class SetupScreen(Screen):
    name = "setup"

    def __init__(self, room: Navigator, lan: bool) -> None:
        super().__init__(room)
        self._lan = lan
        self._games = []
        for known in KNOWN_GAMES:
            try:
                self._games.append(KNOWN_GAMES[known])
            except Problem as problem:  # One broken package does not keep the others off.
                room.notice = problem
        self._game = self._games[0]
        name = room.host.store.preferences().name
        self._form = Form(name=name, seats="4", bots="0", level="easy", hands="2", hints="no")
        self._form.values["part"] = "seat"
        self._form.values["pace"] = min(PACES, key=lambda pace: abs(PACES[pace] - room.pace))

    def title(self) -> str:
        return self.words("room.way.host" if self._lan else "room.way.bots")

    def _number(self, name: str, allowed: range) -> int:
        """A choice, brought within what the choices above it now allow."""
        self._form.values[name] = str(min(allowed, key=lambda n: abs(n - int(self._form[name]))))
        return int(self._form[name])

    def draw(self) -> Child:
        words, form, game = self.words, self._form, self._game
        seats = self._number("seats", game.seats)
        self._number("bots", range(seats))
        if form["level"] not in game.bots:
            form.values["level"] = game.weakest_bot
        timers = {str(n): words("room.seconds", count=n) for n in TIMERS}
        paces = {pace: words(f"room.pace.{pace}") for pace in PACES}
        hints = {"no": words("room.hints.no"), "yes": words("room.hints.yes")}

        def numbers(name: str, allowed: range | tuple[int, ...]) -> Node:
            return form.select(name, words(f"room.field.{name}"), {str(n): str(n) for n in allowed})

        parts = {part: words(f"room.part.{part}") for part in ("seat", "middle")}
        seated = form["part"] == "seat"
        fields = [
            seated and name_field(words, form),
            self._lan and form.select("part", words("room.field.part"), parts),
            numbers("seats", game.seats),
            seated and self._lan and numbers("bots", range(seats)),
            seated and form.select("level", words("room.field.level"), levels(words, game)),
            seated and form.select("pace", words("room.field.pace"), paces),
            numbers("hands", HANDS),
            form.select("timer", words("room.field.timer"), {"": words("room.no-timer"), **timers}),
            form.select("hints", words("room.field.hints"), hints)
            if self._lan
            else form.text("second", words("room.field.second"), maxlength=limits.NAME),
        ]
        return h(
            "form",
            "column wide panel",
            h("div", "games", map(self._game_button, self._games)),
            h("div", "fields", fields),
            bool(game.house_rules) and h("h2", "heading", words("room.house-rules")),
            h("div", "fields rules", map(self._rule, game.house_rules)),
            self.button("open" if self._lan else "deal", self._open, "primary big", type="submit"),
        )

    def _game_button(self, game: AnyGame) -> Node:
        samples = look_of(game.name).samples or list(dict.fromkeys(game.deck))[:5]
        return button(
            f"game:{game.name}",
            partial(setattr, self, "_game", game),
            "game",
            minis(self.words, samples, game=game.name, aria_hidden=True),
            h("strong", "", self.words(game.title)),
            game.name in GAMES and h("span", "quiet", self.words(f"{game.name}.about")),
            aria_pressed=game is self._game,
        )

    def _rule(self, rule: HouseRule) -> Node:
        words, game = self.words, self._game
        label, field = rule_title(words, game, rule), f"rule:{rule.name}"
        if isinstance(rule.choices, range):
            usual = rule.default if isinstance(rule.default, str) else self.words("room.automatic")
            return self._form.text(field, label, inputmode="numeric", placeholder=usual)
        if self._form[field] not in rule.choices:  # It is new, or another game's of the same name.
            self._form.values[field] = game.settings()[rule.name]
        choices = {choice: choice_title(words, game, rule, choice) for choice in rule.choices}
        return self._form.select(field, label, choices)

    def _open(self) -> None:
        form, game, lan = self._form, self._game, self._lan
        seated = form["part"] == "seat"
        unnamed = not seated or (not lan and not form["name"].strip())
        name = self.words("room.unnamed") if unnamed else typed_name(form)
        second = [clean_name(form["second"])] if form["second"].strip() else []
        seats = int(form["seats"])
        typed = {rule.name: form[f"rule:{rule.name}"] for rule in game.house_rules}
        rules = game.settings({rule: value for rule, value in typed.items() if value.strip()})
        if not unnamed:
            self.room.host.store.remember(name=name)
        self.room.host.store.remember(pace=form["pace"])
        self.room.pace = PACES[form["pace"]]
        tables = self.room.host.tables
        bots = int(form["bots"]) if lan else seats - 1 - len(second)
        host = partial(
            tables.host,
            game,
            name=name if seated else None,
            seats=seats,
            bots=[form["level"]] * bots if seated else [],
            hands=int(form["hands"]),
            rules=rules,
            timer=int(form["timer"]) if form["timer"] else None,
            hints=not lan or form["hints"] == "yes",
            lan=lan,
            accept=lan,
            pace=self.room.pace,
        )

        def seat_everyone(done: Done[OpenTable], table: OpenTable | Exception) -> None:
            if not isinstance(table, Exception):
                try:
                    for other in second:
                        table.add_player(other)
                    table.agree()
                except Problem as problem:
                    tables.close(table, lambda _: None, for_good=True)
                    table = problem
            done(table)

        def start(done: Done[OpenTable]) -> None:
            host(done if lan else partial(seat_everyone, done))

        self.room.open_table("room.busy.opening", start, again=self._open)
