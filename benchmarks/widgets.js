// Run in JupyterLab's page. Times are from the event to the frame that shows the kernel's answer.
() => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

  const count = (name) => document.querySelectorAll(`.mbt[data-widget="${name}"]`).length;

  async function timed(element, event) {
    const panel = element.closest(".mbt");
    const unfolds = panel.dataset.widget === "part_question" && element.dataset.do === "open";
    const markings = count("part_marking") + unfolds; // an unfolded part ends with one
    const ended = () => !panel.isConnected || (panel.getAttribute("aria-busy") !== "true" && count("part_marking") >= markings);
    panel.scrollIntoView();
    await painted();
    const start = performance.now();
    element.dispatchEvent(event);
    if (!ended()) {
      await new Promise((done) => {
        const watch = new MutationObserver(() => ended() && done(watch.disconnect()));
        watch.observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-busy", "data-widget"] });
      });
    }
    await painted();
    return performance.now() - start;
  }

  const click = (button) => timed(button, new MouseEvent("click", { bubbles: true, cancelable: true }));

  window.timing = {
    click: (selector) => click(document.querySelector(selector)),

    type(text) {
      const pane = document.querySelector("textarea.mbt-code");
      pane.value = text;
      return timed(pane, new Event("input", { bubbles: true }));
    },

    // One button of each sort in every panel, those that a click brings up too.
    async everything() {
      const times = [], seen = new Set();
      for (let panel; (panel = [...document.querySelectorAll(".mbt[data-widget]")].find((p) => !seen.has(p))); ) {
        seen.add(panel);
        const tried = new Set(["save", "play", "hand_in", "sign", "rename"]);
        const among = (selector) => [...panel.querySelectorAll(selector)].find((b) => !tried.has(b.dataset.do));
        const next = () => among("[data-do=search]:enabled") ?? among("button[data-do]:enabled, g[data-do]");
        for (let button; panel.isConnected && (button = next()); ) {
          const action = button.dataset.do;
          tried.add(action);
          times.push([panel.dataset.widget, action, await click(button)]);
          await new Promise((rested) => setTimeout(rested, 100));
        }
      }
      return times;
    },
  };
}
