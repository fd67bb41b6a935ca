// The browser's half of every widget: it shows the kernel's HTML, and reports what the user does.

const PATIENCE_MS = 4000;
const PAGE = (window.mbtlabPage ??= Math.random().toString(36));

// What an element offers to do. It differs once the rows that the element goes by have moved.
function offerOf(element) {
  return [element.dataset.do, element.dataset.with, element.closest("[data-key]")?.dataset.key].join(" ");
}

function fieldsOf(form) {
  const named = [...form.elements].filter((field) => field.name && (field.type !== "radio" || field.checked));
  return Object.fromEntries(named.map((field) => [field.name, valueOf(field)]));
}

function download(link) {
  Object.assign(document.createElement("a"), { href: link.href, download: link.download }).click();
}

function base64Of(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result?.split(",")[1] ?? "");
    reader.readAsDataURL(file);
  });
}

function render({ model, el }) {
  const root = el.appendChild(document.createElement("div"));
  root.className = "mbt tex2jax_ignore mathjax_ignore";
  root.tabIndex = -1;
  const { waiting, stopped } = model.get("banners"); // the style sheet shows one when the kernel does not answer
  Object.assign(root.dataset, { waiting, stopped });
  const listeners = new AbortController();
  const queue = []; // the first has been sent; the rest wait for its answer
  const postponed = []; // to be called when the queue is empty
  let composing = null;
  let clicked = null; // the offer of the last click
  let patience;
  let tick;
  const busy = (field) => field === composing || queue.some((message) => message.field === field);

  // Talking to the kernel

  function post(message) {
    message.ticket = Math.random().toString(36);
    model.send({ action: message.action, arguments: message.args, ticket: message.ticket });
  }

  // Typing always counts. A click counts only while the page still offers what was clicked.
  function stillCounts({ field, offer }) {
    return field || [...root.querySelectorAll("[data-do]:not(:disabled)")].some((e) => offerOf(e) === offer);
  }

  function release() {
    for (const call of postponed.splice(0)) setTimeout(call, 50); // the notebook takes in its outputs first
  }

  function sendFirst() {
    clearTimeout(patience);
    root.classList.remove("mbt-waiting");
    while (queue.length && !stillCounts(queue[0])) queue.shift();
    root.setAttribute("aria-busy", queue.length > 0);
    if (!queue.length) return release();
    patience = setTimeout(() => {
      root.classList.add("mbt-waiting");
      release();
    }, PATIENCE_MS);
    post(queue[0]);
  }

  function send(element, extra = {}, field = null) {
    const args = { ...JSON.parse(element.dataset.with ?? "{}"), ...extra };
    if (field && queue.length > 1 && queue.at(-1).field === field) queue.pop();
    if (queue.push({ action: element.dataset.do, args, field, offer: offerOf(element) }) === 1) sendFirst();
  }

  function postpone(call) {
    return queue.length > 0 && !root.classList.contains("mbt-waiting") && postponed.push(call) > 0;
  }

  function look() {
    if (root.querySelector("[data-look]")) model.send({ look: { page: PAGE, can_carry: Boolean(notebookOf(model)) } });
  }

  // Drawing

  function draw() {
    const { html, ticket, name } = model.get("frame");
    root.dataset.widget = name;
    const answered = queue[0]?.ticket === ticket ? queue.shift() : null;
    const fresh = document.createElement("template");
    fresh.innerHTML = html;
    const focused = root.contains(document.activeElement);
    const known = new Set(root.querySelectorAll("[data-focus], form"));
    mergeChildren(root, fresh.content, busy);
    if (focused && !composing) {
      const wanted = [...root.querySelectorAll("[data-focus]")].find((element) => !known.has(element));
      const lost = !root.contains(document.activeElement) || document.activeElement.disabled;
      if (wanted) wanted.focus();
      else if (lost) root.focus({ preventScroll: true });
    }
    root.querySelectorAll(".mbt-numbered > textarea").forEach(alignNumbers);
    if (answered) {
      // A form opens under a wide diagram, which may be beyond the edge of the screen.
      [...root.querySelectorAll("form.mbt-card")].find((form) => !known.has(form))?.scrollIntoView({ block: "nearest" });
      // A link is followed only now that the kernel has made its file afresh.
      const link = [...root.querySelectorAll("a[download]")].find((a) => offerOf(a) === answered.offer);
      if (link && !link.href.endsWith(",")) download(link); // it is empty if that failed
      sendFirst();
    }
    const playing = root.querySelector("[data-after]"); // an element that presses itself, for animation
    clearTimeout(tick);
    if (playing && !queue.length) tick = setTimeout(() => send(playing), Number(playing.dataset.after));
  }

  function alignNumbers(box) {
    if (box.matches(".mbt-numbered > textarea")) box.previousElementSibling.scrollTop = box.scrollTop;
  }

  // What the user does

  async function upload(field) {
    const [file] = field.files;
    if (!file) return;
    const content = file.size > Number(field.dataset.largest) ? null : await base64Of(file);
    field.value = ""; // so that the same file can be chosen again
    send(field, { file: file.name, content });
  }

  function changed({ target }) {
    if (target.type === "file") {
      upload(target);
    } else if (target.matches(FIELDS) && target.dataset.do && target !== composing) {
      send(target, { value: valueOf(target) }, target);
    }
  }

  // A form is sent at the click on its button, which Enter in a field causes too. No form is ever submitted, since a
  // sandbox such as VS Code's forbids that.
  function click(event) {
    const submitter = event.target.closest("button");
    const form = submitter?.type === "submit" ? submitter.form : null;
    const element = form ?? event.target.closest("[data-do]");
    if (!element || (!form && element.matches(`form, ${FIELDS}`))) return;
    event.preventDefault();
    if (element.matches("a")) event.stopPropagation(); // or JupyterLab would follow it

    // A double click acts once. A longer run of clicks goes on only at a button that offers the same again.
    const isRepeat = event.detail === 2 || (event.detail > 2 && offerOf(element) !== clicked);
    if (isRepeat) return;
    clicked = offerOf(element);
    send(element, form ? fieldsOf(form) : {});
  }

  root.addEventListener("input", changed);
  root.addEventListener("compositionstart", ({ target }) => (composing = target));
  root.addEventListener("compositionend", (event) => {
    composing = null;
    changed(event);
  });
  root.addEventListener("click", click);
  root.addEventListener("submit", (event) => event.preventDefault());
  root.addEventListener("scroll", ({ target }) => alignNumbers(target), { capture: true });
  listenToKeys(root, { press: send, postpone, signal: listeners.signal });

  model.on("change:frame", draw);
  model.on("comm_live_update", () => root.classList.add("mbt-stopped"));
  draw();
  const watcher = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && look());
  watcher.observe(root);
  window.addEventListener("focus", look, { signal: listeners.signal });
  look();

  return () => {
    model.off("change:frame", draw);
    listeners.abort();
    watcher.disconnect();
    clearTimeout(tick);
    clearTimeout(patience);
    queue.slice(1).filter((message) => message.field).forEach(post); // typing that still waits is not lost
  };
}

export default { initialize, render };
