// The site's JupyterLab extension. JupyterLab loads an extension as a container of modules, which is written out here.

const BASE = new URL("../../", document.currentScript.src);

async function activate(app, shared, kernelSpecs, tracker) {
  const site = await SITE;
  const { Notification } = shared.apputils;
  const say = (level, text, places = {}) => {
    const message = site.texts[text].replace(/{(\w+)}/g, (_, place) => places[place]);
    return Notification.emit(message, level, { autoClose: false });
  };

  const files = new LearnersFiles(app.serviceManager.contents, (file) => say("error", "unsaved", { file }));
  const linkToRoom = site.room ? await enterRoom(site, app, files) : "";
  const Kernel = kernelClass(shared.kernel.PyodideKernel, files, app.serviceManager.sessions, linkToRoom);
  kernelSpecs.register({
    spec: { name: "python3", display_name: site.texts.kernel, language: "python", argv: [], resources: {} },
    async create(options) {
      const kernel = new Kernel(options);
      const starting = say("in-progress", "starting");
      kernel.ready
        .catch((cause) => kernel.isDisposed || say("error", "failed", { cause }))
        .finally(() => Notification.dismiss(starting));
      return kernel;
    },
  });

  await renewNotebooks(site, files, (places) => say("info", "renewed", places)).catch(console.error);
  makeLive(site, app, tracker, shared.cells.CodeCell);
  followAddress(site, app, (file) => say("warning", "missing", { file }));
}

// The plugin, made from the modules that JupyterLab and the other extensions share.
async function plugin(scope) {
  const load = async (name) => (await Object.values(scope[name])[0].get())();
  const [services, kernel, notebook, cells, apputils] = await Promise.all(
    [
      "@jupyterlite/services",
      "@jupyterlite/pyodide-kernel",
      "@jupyterlab/notebook",
      "@jupyterlab/cells",
      "@jupyterlab/apputils",
    ].map(load),
  );
  return {
    id: "mbtlab:site",
    autoStart: true,
    requires: [services.IKernelSpecs, notebook.INotebookTracker],
    activate: (app, ...required) => activate(app, { kernel, cells, apputils }, ...required),
  };
}

// What the site holds now. A browser may have cached files of an earlier build, which must not mix with the new ones.
async function currentSite() {
  const fetchAfresh = (path) => fetch(new URL(path, BASE), { cache: "no-cache" });
  const site = await (await fetchAfresh("kernel/site.json")).json();
  const key = `mbtlab build ${BASE.pathname}`;
  const earlier = localStorage.getItem(key);
  const isUpdated = earlier && earlier !== site.build;
  if (isUpdated) await Promise.all(site.unversioned.map(async (path) => (await fetchAfresh(path)).blob()));
  localStorage.setItem(key, site.build);
  if (isUpdated) await new Promise(() => location.reload()); // this page goes no further
  return site;
}

const SITE = currentSite();

let sharedModules;
(window._JUPYTERLAB ??= {}).mbtlab = {
  init: (scope) => void (sharedModules = scope),
  async get() {
    const made = await plugin(sharedModules);
    return () => ({ __esModule: true, default: made });
  },
};
