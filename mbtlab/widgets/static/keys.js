// Which keys are the widget's, and which are Jupyter's.

const EDITING = ["a", "c", "v", "x", "y", "z", "backspace", "delete", "home", "end"];
const SHIELD = "data-lm-suppress-shortcuts"; // JupyterLab runs no command for a key on an element that has it

// As `data-keys` spells it.
function chordOf(event) {
  const control = event.ctrlKey || event.metaKey;
  return `${control ? "ctrl+" : ""}${control && event.shiftKey ? "shift+" : ""}${event.key.toLowerCase()}`;
}

// Plain letters stay in the widget: in Jupyter's command mode, a name typed beside its field would cut the cell.
function isJupyters(event) {
  const key = event.key.toLowerCase();
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  if (event.isComposing || ["control", "meta", "alt", "shift"].includes(key)) return false;
  if (key === "enter") return isModified || event.shiftKey;
  if (/^f\d+$/.test(key)) return true;
  return isModified && !EDITING.includes(key) && !key.startsWith("arrow") && !event.getModifierState("AltGraph");
}

// `press` acts on an element. `postpone` takes a function to call once the kernel has caught up, or gives false.
function listenToKeys(root, { press, postpone, signal }) {
  let shielded = null;

  function route(event) {
    shielded?.removeAttribute(SHIELD);
    if (!event.key || !root.contains(event.target)) return;
    if (!isJupyters(event)) {
      shielded = event.target;
      shielded.setAttribute(SHIELD, "true");
      return;
    }
    // Saving the notebook or running the cell must come after the changes that are still on their way.
    const { key, code, keyCode, ctrlKey, metaKey, altKey, shiftKey } = event;
    const copy = { key, code, keyCode, ctrlKey, metaKey, altKey, shiftKey, bubbles: true, cancelable: true };
    const savesOrRuns = key === "Enter" || code === "KeyS";
    if (savesOrRuns && event.isTrusted && postpone(() => root.dispatchEvent(new KeyboardEvent("keydown", copy)))) {
      event.preventDefault();
      event.stopPropagation();
    }
  }

  function act(event) {
    if (!event.key || event.isComposing || isJupyters(event)) return;
    const chord = chordOf(event);
    const isTyping = chord.startsWith("ctrl+") && event.target.matches(FIELDS);
    const shortcut = [...root.querySelectorAll("[data-keys]")].find((e) => e.dataset.keys.split(" ").includes(chord));
    let element = null;
    if (["enter", " "].includes(chord) && event.target.matches("g[data-do]")) element = event.target;
    else if (shortcut && !shortcut.disabled && !isTyping) element = shortcut;

    if (element) {
      event.preventDefault();
      press(element);
    } else if (chord === "escape") {
      root.closest(".jp-Cell")?.focus({ preventScroll: true }); // where every key is Jupyter's
    }
    if (element || ["enter", " "].includes(chord)) event.stopPropagation();
  }

  // Last of all, so that Jupyter has seen the key: Shift+Enter must not also press the button that has the focus.
  function spareButton(event) {
    if (event.key === "Enter" && isJupyters(event) && root.contains(event.target)) event.preventDefault();
  }

  window.addEventListener("keydown", route, { capture: true, signal });
  root.addEventListener("keydown", act);
  window.addEventListener("keydown", spareButton, { signal });
}
