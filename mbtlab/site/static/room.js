// In a room: sends the learner's answer files to it, and shows its board in a corner of the page.
//
// The browser's store is the truth. A page sends all of it as it opens, and then each change until the room confirms it.

const ROOM = new URL("../", BASE);
const FOR_THE_ROOM = /(^|\/)answers\/(?!\.?practice-)([^/]+\.yaml|\.[^/]+\.clicks\.json)$/;
const ROOM_FILE_BYTES = 100_000;
const ROOM_STYLE = `
#mbt-room { position: fixed; z-index: 1000; top: 0; right: 0; font: 13px system-ui, sans-serif; text-align: right; }
#mbt-room button { background: #1565c0; border: 0; color: #fff; cursor: pointer; font: inherit; height: 27px; padding: 0 14px; }
#mbt-room [role="status"] { color: var(--jp-ui-font-color2); padding: 0 8px; }
#mbt-room [role="alert"]:not(:empty) { background: #fff3cd; color: #5c4400; margin: 0 0 0 auto; max-width: 420px; padding: 8px 12px; text-align: left; }
#mbt-room p { margin: 0; }
#mbt-room iframe { background: #fff; border: 1px solid #90a4ae; box-shadow: 0 4px 16px #0004; display: block; height: min(520px, 75vh); margin-left: auto; width: min(560px, 90vw); }
#mbt-room iframe[hidden] { display: none; }`;

// Gives the link that the kernel needs. One who has not joined is taken to the page for that.
async function enterRoom(site, app, files) {
  const token = localStorage.getItem("mbtlab room token") ?? "";
  const call = (action, data) =>
    fetch(new URL(`room/${action}`, ROOM), {
      method: data ? "POST" : "GET",
      headers: { Authorization: `Bearer ${token}` },
      body: JSON.stringify(data),
      signal: AbortSignal.timeout(10_000),
    }).catch(() => ({ status: 0 }));

  if ((await call("seat")).status === 401) {
    await new Promise(() => location.replace(new URL(location.search, ROOM))); // this page goes no further
  }
  app.shell.currentPathChanged.connect((_, { newValue }) => newValue && call("open", { notebook: newValue }));
  keepSending(files, call, showCorner(site.texts));
  return `${ROOM}#${token}`;
}

// Gives a function that shows how the sending stands.
function showCorner(texts) {
  const corner = document.createElement("aside");
  corner.id = "mbt-room";
  corner.innerHTML = `<style>${ROOM_STYLE}</style><span role="status"></span><button aria-expanded="false"></button>
    <p role="alert"></p><iframe hidden></iframe>`;
  const [, status, button, alert, board] = corner.children;
  const show = (isShown) => {
    board.hidden = !isShown;
    button.ariaExpanded = isShown;
  };
  button.textContent = board.title = texts.room;
  button.onclick = () => show(board.hidden);
  board.src = new URL("board", ROOM);
  window.addEventListener("message", ({ source }) => source === board.contentWindow && show(true)); // it has news
  document.body.append(corner);

  const put = (element, text) => element.textContent !== text && (element.textContent = text);
  return (state, refusals) => {
    const isWell = state === "sent" || state === "sending";
    const troubles = [...refusals].map(([file, cause]) =>
      texts.refused.replace(/{(\w+)}/g, (_, place) => ({ file, cause: cause ?? texts.large })[place]),
    );
    corner.dataset.state = state;
    put(status, isWell && !troubles.length ? texts[state] : "");
    put(alert, isWell ? troubles.join(" ") : texts[state]);
  };
}

async function keepSending(files, call, report) {
  const changes = files.watch();
  const unsent = new Map(); // bytes by path
  const refusals = new Map(); // why, by path; such a file waits for its next change
  const device = String(Math.random());
  let state = "sending";
  window.addEventListener("beforeunload", (event) => unsent.size && event.preventDefault());

  // Gives the state that this leaves.
  async function send(path, bytes) {
    refusals.delete(path);
    if (bytes.length > ROOM_FILE_BYTES) {
      refusals.set(path, null);
      return "sent";
    }
    const reply = await call("file", { path, device, text: new TextDecoder().decode(bytes) });
    if (reply.status === 400 || reply.status === 413) refusals.set(path, (await reply.json()).problem);
    else if (reply.status !== 200) return { 401: "stranger", 429: "sending" }[reply.status] ?? "cut";
    return "sent";
  }

  async function sendChanges() {
    for (const { path, bytes } of await changes.take()) {
      if (bytes && FOR_THE_ROOM.test(path)) unsent.set(path, bytes);
    }
    if (!unsent.size) state = "sent";
    else if (state === "sent") report("sending", refusals);
    for (const [path, bytes] of unsent) {
      state = await send(path, bytes);
      if (state !== "sent") break;
      unsent.delete(path);
    }
    report(state, refusals);
  }

  for (;;) {
    await sendChanges().catch(console.error);
    await new Promise((resolve) => setTimeout(resolve, state === "sent" ? 250 : 1000));
  }
}
