// Where a learner's files are kept: in JupyterLite's own store, which is the browser's IndexedDB.
//
// That needs no service worker, shared memory or secure context. A kernel works on a copy in its memory. A change is
// `{ path, bytes }`, with null for the bytes of a file that is gone.

const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

// In the form of Jupyter's contents API.
function modelOf(path, bytes) {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    if (path.endsWith(".ipynb")) return { type: "notebook", format: "json", content: JSON.parse(text) };
    return { type: "file", format: "text", content: text };
  } catch {
    return { type: "file", format: "base64", content: toBase64(bytes) };
  }
}

function bytesOf({ format, content }) {
  if (format === "base64") return Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
  return new TextEncoder().encode(format === "json" ? JSON.stringify(content, null, 1) : content);
}

// JupyterLite decodes each path as if it were an address.
const escaped = (path) => path.replaceAll("%", "%25");

class LearnersFiles {
  #watchers = new Set();
  #otherTabs = new BroadcastChannel(`mbtlab ${BASE.pathname}`);
  #unsaved = new Map(); // bytes by path; each later save tries these again
  #reported = new Set();
  #saving = 0;

  constructor(contents, onFailure) {
    this.contents = contents;
    this.onFailure = onFailure;
    this.#otherTabs.onmessage = ({ data }) => this.#note(data);
    contents.fileChanged.connect((_, { oldValue, newValue }) => {
      const paths = [oldValue?.path, newValue?.path].filter(Boolean);
      this.#note(paths);
      this.#otherTabs.postMessage(paths);
    });
    window.addEventListener("beforeunload", (event) => {
      if (this.#saving || this.#unsaved.size) event.preventDefault();
    });
  }

  // Holds only what differs from the site: what the learner has made, changed or uploaded.
  get store() {
    return this.contents._defaultDrive.storage;
  }

  #note(paths) {
    for (const watcher of this.#watchers) paths.forEach((path) => watcher.add(path));
  }

  // For one kernel, or for the room. `take` gives every stored file at first, and then those that have changed since.
  watch() {
    const changed = new Set();
    let isFirst = true;
    this.#watchers.add(changed);
    const take = async () => {
      const store = await this.store;
      const paths = isFirst ? [...(await store.keys()), ...this.#unsaved.keys()] : [...changed];
      isFirst = false;
      changed.clear();
      return (await Promise.all(paths.map((path) => this.#read(store, path)))).filter(Boolean);
    };
    return { take, stop: () => this.#watchers.delete(changed) };
  }

  async #read(store, path) {
    if (this.#unsaved.has(path)) return { path, bytes: this.#unsaved.get(path) };
    const model = await store.getItem(path);
    if (model?.type === "directory") return null;
    return { path, bytes: model ? bytesOf(model) : null };
  }

  // Store what a kernel has changed. Every file that Python saves passes here, and so does every answer.
  async keep(changes) {
    this.#saving++;
    try {
      for (const { path, bytes } of await changes) this.#unsaved.set(path, bytes);
      for (const [path, bytes] of [...this.#unsaved]) await this.#write(path, bytes);
    } finally {
      this.#saving--;
    }
  }

  async #write(path, bytes) {
    try {
      if (bytes) {
        await this.#makeFolders(path);
        await this.contents.save(escaped(path), modelOf(path, bytes));
      } else if (await (await this.store).getItem(path)) {
        await this.contents.delete(escaped(path));
      }
      if (this.#unsaved.get(path) === bytes) this.#unsaved.delete(path);
      this.#reported.delete(path);
    } catch (error) {
      console.error(error);
      this.#note([path]); // a room can still take it
      if (!this.#reported.has(path)) this.onFailure(path);
      this.#reported.add(path);
    }
  }

  async #makeFolders(path) {
    const names = path.split("/");
    for (let depth = 1; depth < names.length; depth++) {
      const folder = escaped(names.slice(0, depth).join("/"));
      const make = () => this.contents.save(folder, { type: "directory", format: "json" });
      await this.contents.get(folder, { content: false }).catch(make);
    }
  }
}
