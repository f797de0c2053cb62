// Joins a scene's script to anywidget. `widgets.py` puts what is imported before this file.

import { isChord, mount } from "../../scenes/static/scene.js";

async function render({ model, el, signal, host }) {
  const channel = await host.getModel(model.get("channel"));
  if (signal.aborted) return;
  const { receive, lost } = mount(el, {
    send: (message, buffers) => channel.send(message, undefined, buffers),
    isLinked: () => (model.widget_manager?.kernel?.connectionStatus ?? "connected") === "connected",
    isDark: () => ({ true: false, false: true })[document.body.dataset.jpThemeLight],
    signal,
  });
  channel.on("msg:custom", receive);
  // A restarted kernel has forgotten this widget, though the page still shows it.
  channel.on("comm_live_update", lost);
  // Otherwise JupyterLab takes "m" to mean "turn this cell into Markdown". Ctrl+S is still its own.
  el.addEventListener("keydown", (event) => isChord(event) || event.stopPropagation(), { signal });
}

export default { render };
