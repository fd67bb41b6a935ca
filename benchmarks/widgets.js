// Run in JupyterLab's page. Times are from the event to the frame that shows the kernel's answer.
() => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

  async function timed(element, event) {
    const panel = element.closest(".mbt");
    panel.scrollIntoView();
    await painted();
    const start = performance.now();
    element.dispatchEvent(event);
    if (panel.getAttribute("aria-busy") === "true") {
      await new Promise((done) => {
        const ended = () => (panel.getAttribute("aria-busy") !== "true" || !panel.isConnected) && done(watch.disconnect());
        const watch = new MutationObserver(ended);
        watch.observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-busy"] });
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
        const next = () => [...panel.querySelectorAll("button[data-do]:enabled, g[data-do]")].find((b) => !tried.has(b.dataset.do));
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
