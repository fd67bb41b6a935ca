// The kernel's worker: JupyterLite's own, with our way to load Python, and with the course as its files.

import { PyodideComlinkKernel } from "./jupyterlite-worker.js";

const COURSE = "/course";
// What every page imports. These are fetched side by side while Python starts; any other waits for its import.
const AT_START = `IPython anywidget chardet comm graphviz ipywidgets jinja2 lark markdown_it markupsafe mbtlab mdurl
  psygnal pygments pyodide_kernel traitlets typing_extensions yaml`.split(/\s+/);

let site;
let pyodide;
const addressOf = (name) => new URL(site.addresses[name], import.meta.url).href;

async function fetchBytes(name) {
  const reply = await fetch(addressOf(name));
  if (!reply.ok) throw new Error(`${name}: ${reply.status}`);
  return reply.arrayBuffer();
}

// An import cannot wait for a promise. A worker may block.
function fetchNow(name) {
  const request = new XMLHttpRequest();
  request.open("GET", addressOf(name), false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${name}: ${request.status}`);
  return request.response;
}

// Gives the status and the text of the reply. The status is 0 if there was none.
function post(address, token, body, seconds) {
  const request = new XMLHttpRequest();
  request.open("POST", address, false);
  request.setRequestHeader("Authorization", `Bearer ${token}`);
  request.timeout = 1000 * seconds;
  try {
    request.send(body);
  } catch {
    return [0, ""];
  }
  return [request.status, request.responseText];
}

// The engines

// This Graphviz has no fonts, and takes each byte of a letter beyond ASCII for a quarter of an em. Hangul and kanji have
// three bytes and are an em wide. So while they are laid out, a private character of four bytes stands for each.
const PRIVATE_PLANE = 0xf0000;
const WIDE = /[\u{2e80}-\u{d7a3}\u{f900}-\u{faff}\u{ff01}-\u{ff60}]/gu;
const STAND_IN = /[\u{f2e80}-\u{fff60}]/gu;

function layOut(viz, dot, engine, format) {
  if (engine === "nop2") return viz.renderString(dot, { engine, format }); // it is laid out already, and counts its bytes
  const moved = (text, letters, by) => text.replace(letters, (one) => String.fromCodePoint(one.codePointAt(0) + by));
  return moved(viz.renderString(moved(dot, WIDE, PRIVATE_PLANE), { engine, format }), STAND_IN, -PRIVATE_PLANE);
}

let highs;

// HiGHS's loader awaits only its WebAssembly. Given that at once, it can be run in the middle of a Python call.
function loadHighs() {
  const loader = new TextDecoder()
    .decode(fetchNow("highs.js"))
    .replace("return async function(moduleArg", "return function(moduleArg")
    .replace("wasmExports=await createWasm();await run();", "createWasm();run();");
  const compiled = new WebAssembly.Module(fetchNow("highs.wasm"));
  const instantiateWasm = (imports, receive) => receive(new WebAssembly.Instance(compiled, imports));
  return new Function(`${loader}; return Module`)()({ instantiateWasm });
}

// Python looks into this buffer every few instructions, for the number of a signal. See `core/browser.py`.
const SIGINT = 2;
let isTicking = false;
let looks = 0;
const ticks = {
  get 0() {
    return ++looks % 200 === 0 ? SIGINT : 0;
  },
  set 0(_) {},
};

function tick(shouldTick) {
  const wasTicking = isTicking;
  isTicking = shouldTick;
  pyodide.setInterruptBuffer(shouldTick ? ticks : undefined);
  return wasTicking;
}

// The course's files

let known = new Map(); // what each file was like when the page last gave or got it

function survey(folder = COURSE, found = new Map()) {
  for (const name of pyodide.FS.readdir(folder)) {
    if ([".", "..", "__pycache__"].includes(name)) continue;
    const path = `${folder}/${name}`;
    const { mode, ino, size, mtime } = pyodide.FS.lstat(path);
    if (pyodide.FS.isDir(mode)) survey(path, found);
    else if (pyodide.FS.isFile(mode)) found.set(path.slice(COURSE.length + 1), `${ino} ${size} ${+mtime}`);
  }
  return found;
}

function changedFiles() {
  const before = known;
  known = survey();
  const written = [...known.keys()].filter((path) => known.get(path) !== before.get(path));
  const gone = [...before.keys()].filter((path) => !known.has(path));
  return [
    ...written.map((path) => ({ path, bytes: pyodide.FS.readFile(`${COURSE}/${path}`) })),
    ...gone.map((path) => ({ path, bytes: null })),
  ];
}

function takeFiles(changes) {
  for (const { path, bytes } of changes) {
    const place = `${COURSE}/${path}`;
    try {
      if (bytes) {
        pyodide.FS.mkdirTree(place.slice(0, place.lastIndexOf("/")));
        pyodide.FS.writeFile(place, bytes);
      } else if (known.has(path)) {
        pyodide.FS.unlink(place);
      }
    } catch (error) {
      console.error(path, error); // such as a file where the course has a folder
    }
  }
  if (changes.length) known = survey();
}

// The packs

// The browser does this while Python is still loading.
async function fetchPack(name) {
  const inflated = new Response(await fetchBytes(name)).body.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(inflated).arrayBuffer());
}

function fetchPackNow(name) {
  const inflated = pyodide.pyimport("gzip").decompress(pyodide.toPy(fetchNow(name)));
  const zip = inflated.toJs();
  inflated.destroy();
  return zip;
}

// Each file of an uncompressed zip follows its own header, and can stay where it is. Python's `zipfile` takes a second.
function unpack(zip, folder) {
  const FILE_HEADER = 0x04034b50;
  const numbers = new DataView(zip.buffer, zip.byteOffset);
  const decoder = new TextDecoder();
  const made = new Set();
  let at = 0;
  while (numbers.getUint32(at, true) === FILE_HEADER) {
    const nameEnd = at + 30 + numbers.getUint16(at + 26, true);
    const start = nameEnd + numbers.getUint16(at + 28, true);
    const end = start + numbers.getUint32(at + 18, true);
    const path = `${folder}/${decoder.decode(zip.subarray(at + 30, nameEnd))}`;
    const parent = path.slice(0, path.lastIndexOf("/"));
    if (!made.has(parent)) pyodide.FS.mkdirTree(parent);
    made.add(parent);
    pyodide.FS.writeFile(path, zip.subarray(start, end), { canOwn: true });
    at = end;
  }
}

// Starting

async function start() {
  site = await (await fetch(new URL("site.json", import.meta.url), { cache: "no-cache" })).json();
  const early = new Map(AT_START.map((module) => [site.packs[module], fetchPack(site.packs[module])]));
  const course = fetchPack("course.pack");
  const graphviz = import(addressOf("graphviz.js")).then((library) => library.instance());

  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(addressOf("pyodide/pyodide.js")),
    import(addressOf("pyodide/pyodide.asm.js")),
  ]);
  pyodide = await loadPyodide({
    createPyodideModule,
    env: { MBTLAB_LANG: site.language },
    indexURL: new URL("pyodide/", import.meta.url).href,
    stdLibURL: addressOf("packs/python.zip"),
    lockFileContents: { info: site.pyodide, packages: {} },
  });
  const packages = pyodide.pyimport("sysconfig").get_path("purelib");
  for (const bytes of early.values()) unpack(await bytes, packages);
  const unpacked = new Set(early.keys());
  unpack(await course, COURSE);
  known = survey();

  const viz = await graphviz;
  pyodide.registerJsModule("mbtlab_worker", {
    graphviz: (dot, engine, format) => layOut(viz, dot, engine, format),
    highs: () => (highs ??= loadHighs()),
    tick,
    post,
    fetch_pack(module) {
      if (!Object.hasOwn(site.packs, module) || unpacked.has(site.packs[module])) return false;
      unpack(fetchPackNow(site.packs[module]), packages);
      unpacked.add(site.packs[module]);
      return true;
    },
    text: (name) => (site.addresses[name] ? new TextDecoder().decode(fetchNow(name)) : ""),
  });
  pyodide.runPython("import mbtlab.site.kernel.starting as starting; starting.start(); import pyodide_kernel");
}

const started = start();

Object.assign(PyodideComlinkKernel.prototype, {
  async initRuntime() {
    await started;
    this._pyodide = pyodide;
  },
  async initPackageManager() {},
  async initKernel() {},
  changedFiles,
  prepare(notebook, changes, linkToRoom) {
    takeFiles(changes);
    pyodide.globals.get("starting").enter(COURSE, notebook, linkToRoom);
  },
});
