// The course's notebooks: each runs as it opens, and follows the site when that is updated.

const EDITION = "mbtlab_edition"; // in a notebook's metadata: the digest of the cells that the site gave

// Of what the cells say, by the FNV-1a hash. Plain HTTP has no `crypto.subtle`.
function digestOf(notebook) {
  const text = JSON.stringify(notebook.cells.map((cell) => [cell.source].flat().join("")));
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

// A stored notebook hides the site's. So once the site has a new one, that replaces it, or goes beside it if the
// learner has changed their own.
async function renewNotebooks(site, files, onKept) {
  const key = `mbtlab course ${BASE.pathname}`;
  const course = site.addresses["course.pack"];
  if (localStorage.getItem(key) === course) return;
  const store = await files.store;
  for (const path of site.notebooks) {
    const stored = (await store.getItem(path))?.content;
    if (!stored?.cells) continue;
    const reply = await fetch(new URL(`files/${path.split("/").map(encodeURIComponent).join("/")}`, BASE));
    const fresh = await reply.json();
    const edition = digestOf(fresh);
    if (edition === stored.metadata[EDITION] || edition === digestOf(stored)) continue;

    const save = (where, content) => files.contents.save(escaped(where), { type: "notebook", format: "json", content });
    if (digestOf(stored) === stored.metadata[EDITION]) {
      await store.removeItem(path);
    } else {
      const beside = path.replace(/\.ipynb$/, `.new-${edition.slice(0, 4)}.ipynb`);
      await save(beside, fresh);
      await save(path, { ...stored, metadata: { ...stored.metadata, [EDITION]: edition } });
      onKept({ file: path, new: beside.split("/").at(-1) });
    }
  }
  localStorage.setItem(key, course);
}

// Run each notebook of the course when it is first shown. One that a learner has brought waits to be asked.
function makeLive(site, app, tracker, CodeCell) {
  const seen = new WeakSet();
  async function onShown(panel) {
    if (!panel || seen.has(panel.context) || !site.notebooks.includes(panel.context.path)) return;
    seen.add(panel.context);
    await panel.context.ready;
    await runAll(panel, CodeCell);
  }

  tracker.currentChanged.connect((_, panel) => onShown(panel));
}

// The address names the document in front, so that a reload or a bookmark comes back to it.
async function followAddress(site, app, onMissing) {
  const path = new URLSearchParams(location.search).get("path") || site.start;
  await app.restored;
  app.shell.collapseLeft();
  app.shell.currentPathChanged.connect((_, { newValue }) => {
    const address = `?path=${encodeURIComponent(newValue).replaceAll("%2F", "/")}`;
    if (newValue) history.replaceState(history.state, "", address);
  });
  const open = (path) => app.commands.execute("docmanager:open", { path });
  await open(path).catch(() => {
    onMissing(path);
    return open(site.start);
  });
}

// Unlike Run All, this moves neither the page nor the cursor, and does not count as the learner's having run a cell.
async function runAll(panel, CodeCell) {
  const { model, sessionContext } = panel;
  const before = digestOf(model.toJSON());
  const wasDirty = model.dirty;
  if (!model.getMetadata(EDITION)) model.setMetadata(EDITION, before);
  const cells = panel.content.widgets.filter((cell) => cell.model.type === "code");
  for (const cell of cells) cell.model.outputs.clear(); // their widgets went with the last kernel

  panel.node.dataset.live = "starting";
  await sessionContext.ready;
  for (const cell of cells) {
    if (panel.isDisposed) return;
    if (cell.isDisposed) continue;
    const count = cell.model.executionCount;
    try {
      await CodeCell.execute(cell, sessionContext);
    } catch {
      if (sessionContext.session?.kernel?.status !== "busy") break; // it was restarted or stopped
    }
    if (!cell.isDisposed) cell.model.executionCount = count;
  }
  if (panel.isDisposed) return;
  if (!wasDirty && digestOf(model.toJSON()) === before) model.dirty = false;
  panel.node.dataset.live = "ready";
}
