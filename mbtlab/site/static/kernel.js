// The page's half of the kernel. `worker.js` is the other half.

// The page has started the first one already: see `shell.py`.
function takeWorker() {
  const worker = window.mbtlabWorker ?? new Worker(new URL("kernel/worker.js", BASE), { type: "module" });
  window.mbtlabWorker = null;
  return worker;
}

// JupyterLite's kernel, with the learner's files brought in before each request, and stored after it.
function kernelClass(PyodideKernel, files, sessions, linkToRoom) {
  return class extends PyodideKernel {
    #changes = files.watch();

    constructor(options) {
      // After a cell's error JupyterLite drops all that waits, a learner's clicks too, unless that was an interrupt.
      const sendMessage = (message) => {
        if (message.header.msg_type === "execute_reply") message.metadata = { ...message.metadata, cause: "interrupt" };
        options.sendMessage(message);
      };
      super({ ...options, sendMessage, pyodideUrl: "" });
      this.disposed.connect(() => this.#changes.stop());
    }

    initWorker() {
      return takeWorker();
    }

    async handleMessage(message) {
      if (!["execute_request", "comm_msg"].includes(message.header.msg_type)) return super.handleMessage(message);
      const notebook = [...sessions.running()].find((session) => session.kernel?.id === this.id)?.path ?? "";
      await this._remoteKernel.prepare(notebook, await this.#changes.take(), linkToRoom);
      try {
        await super.handleMessage(message);
      } finally {
        await files.keep(this._remoteKernel.changedFiles());
      }
    }
  };
}
