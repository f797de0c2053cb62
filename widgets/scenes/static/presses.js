// A press must not reach a control that the person had no time to see. Without this, the second
// half of a double tap, click or Enter lands on whatever the first half brought up.
//
// A control is settling for a moment after it appears, changes its meaning or is handed the focus,
// and takes no press that began by then. One that has only moved goes on taking keys, and presses
// on the ground that it covered before.

const SETTLING = 500; // Milliseconds, as in the usual limit for a double click.
const PRESSABLE = "button, a, summary, select, [type=range], label:has([type=file])";

// The browser may have to draw a control anew, and it is the same one if it has the same name.
const nameOf = (control) => control.dataset.do ?? control;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// Guards a frame's controls. Returns the function through which every drawing must be made.
export function guardPresses(frame, signal) {
  let known = new Map();
  let keyDownAt = 0;
  let key = null; // The keyboard's event, for as long as the browser is acting on it.
  let pointerDownAt = []; // The last two.

  const controls = () =>
    [...frame.querySelectorAll(PRESSABLE)].filter((c) => !c.disabled && !c.closest("[inert]"));

  // A held key counts from when it went down, and a double click from its first half.
  function began(event) {
    if (event.detail === 2) return pointerDownAt[0] ?? event.timeStamp;
    return key && !event.detail ? keyDownAt : event.timeStamp;
  }

  function tooEarly(control, event) {
    const state = known.get(nameOf(control));
    if (!state) return false;
    const at = began(event);
    if (at < state.readyAt) return true;
    // Holding a key steps through a replay, but does not pick a card and then play it.
    if (!event.detail) return Boolean(key?.repeat) && control.hasAttribute("aria-pressed");
    const box = control.getBoundingClientRect();
    // A card's face may reach beyond its button.
    const x = clamp(event.clientX - box.x, 0, box.width);
    const y = clamp(event.clientY - box.y, 0, box.height);
    const covered = (was) => x >= was.left && x <= was.right && y >= was.top && y <= was.bottom;
    return state.places.some(({ until, was }) => at < until && !covered(was));
  }

  // `data-settling` marks the controls that might refuse a press.
  function mark() {
    const now = performance.now();
    for (const state of known.values()) {
      state.places = state.places.filter(({ until }) => now < until);
      state.control.toggleAttribute("data-settling", now < state.readyAt || state.places.length > 0);
    }
  }

  const early = { capture: true, signal };
  for (const type of ["keydown", "keyup"]) {
    const note = (event) => {
      if (type === "keydown" && !event.repeat) keyDownAt = event.timeStamp;
      key = event;
      setTimeout(() => key === event && (key = null));
    };
    addEventListener(type, note, early);
  }
  const noteDown = (event) => (pointerDownAt = [...pointerDownAt.slice(-1), event.timeStamp]);
  addEventListener("pointerdown", noteDown, early);
  // A list opens, and a slider moves, as soon as the mouse goes down.
  for (const type of ["mousedown", "click"]) {
    const check = (event) => {
      const control = event.target.closest(PRESSABLE);
      if (!control || !tooEarly(control, event)) return;
      event.preventDefault();
      event.stopPropagation();
    };
    frame.addEventListener(type, check, early);
  }

  return (draw) => {
    const boxes = new Map(controls().map((c) => [nameOf(c), c.getBoundingClientRect()]));
    const focused = nameOf(document.activeElement);
    draw();
    const until = performance.now() + SETTLING;
    const before = known;
    known = new Map();
    for (const control of controls()) {
      const name = nameOf(control);
      const { since } = control.dataset;
      const [old, from, to] = [before.get(name), boxes.get(name), control.getBoundingClientRect()];
      const handedFocus = control === document.activeElement && name !== focused;
      const same = old && from && old.since === since && !handedFocus;
      const state = same ? { ...old, control } : { control, since, readyAt: until, places: [] };
      if (same && ["x", "y", "width", "height"].some((side) => from[side] !== to[side])) {
        // Measured from the control itself, so that it stays true if the page is scrolled.
        const was = new DOMRect(from.x - to.x, from.y - to.y, from.width, from.height);
        state.places.push({ until, was });
      }
      known.set(name, state);
    }
    mark();
    setTimeout(mark, SETTLING + 1);
  };
}
