// Merges fresh HTML into the page, and keeps the focus and what the user has typed.

const FIELDS = "input, textarea, select";

const keyOf = (node) => node.dataset?.key;
const same = (a, b) => a.nodeName === b.nodeName && keyOf(a) === keyOf(b);

// What the template gives a field, as opposed to what the user has made of it.
function given(field) {
  if (field.nodeName === "SELECT") return ([...field.options].find((o) => o.defaultSelected) ?? field.options[0])?.value;
  return ["checkbox", "radio"].includes(field.type) ? field.defaultChecked : field.defaultValue;
}

function valueOf(field) {
  return field.type === "checkbox" ? field.checked : field.value;
}

function mergeAttributes(old, fresh) {
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

function mergeField(old, fresh, busy) {
  if (busy(old)) return; // touching a field would break the syllable that an input method is composing
  const property = ["checkbox", "radio"].includes(old.type) ? "checked" : "value";
  const value = given(fresh) !== given(old) ? given(fresh) : old[property];
  mergeAttributes(old, fresh);
  mergeChildren(old, fresh, busy);
  if (old[property] !== value) old[property] = value;
}

function merge(old, fresh, busy) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  } else if (old.matches(FIELDS)) {
    mergeField(old, fresh, busy);
  } else if (!old.isEqualNode(fresh)) {
    mergeAttributes(old, fresh);
    mergeChildren(old, fresh, busy);
  }
}

// Nodes are never moved, since moving one takes its focus away.
function mergeChildren(parent, fresh, busy) {
  let old = parent.firstChild;
  for (const child of [...fresh.childNodes]) {
    let match = old;
    while (match && !same(match, child) && (keyOf(child) || !keyOf(match))) match = match.nextSibling;
    if (match && same(match, child) && (match === old || child.nodeType === Node.ELEMENT_NODE)) {
      while (old !== match) {
        const next = old.nextSibling;
        old.remove();
        old = next;
      }
      merge(match, child, busy);
      old = match.nextSibling;
    } else {
      parent.insertBefore(child, old);
    }
  }
  while (old) {
    const next = old.nextSibling;
    old.remove();
    old = next;
  }
}
