// Runs in the page's own world, before its scripts. It notes what only that world can see: which
// elements listen for input, and which timers and requests an action set off. The isolated world
// asks by DOM events, so the page gains no global. A page that lies here can only change how long we
// wait, whether a plain element is listed as tappable, and what we know of its own writes.
(() => {
  const listen = EventTarget.prototype.addEventListener;
  if (!dispatchEvent(new Event("longtap:hooked", { cancelable: true }))) return;
  const answerYes = (event) => event.preventDefault();
  listen.call(window, "longtap:hooked", answerYes);

  const wrap = (owner, name, around) => {
    if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: around });
  };
  const beforeSetting = (owner, name, note) => {
    const property = Object.getOwnPropertyDescriptor(owner, name);
    wrap(property, "set", (set, self, args) => (note(self, args[0]), Reflect.apply(set, self, args)));
    Object.defineProperty(owner, name, property);
  };

  const QUESTIONS = new Map([
    ...["click", "mousedown", "mouseup", "pointerdown", "pointerup"].map((type) => [type, "longtap:taps"]),
    ...["keydown", "keypress"].map((type) => [type, "longtap:keys"]),
  ]);
  // A page with a timer or a handler for its own closing can save its input at any time.
  const liveTimers = new Set();
  const LEAVING = ["beforeunload", "unload", "pagehide", "visibilitychange"];
  let savesOnLeaving = false;
  const missedTheStart = document.readyState !== "loading" && location.protocol !== "about:";
  const noteListener = (target, type) => {
    savesOnLeaving ||= LEAVING.includes(type);
    if (target instanceof Element && QUESTIONS.has(type)) listen.call(target, QUESTIONS.get(type), answerYes);
  };
  wrap(EventTarget.prototype, "addEventListener", (add, self, args) => {
    noteListener(self, args[0]);
    return Reflect.apply(add, self, args);
  });
  for (const type of QUESTIONS.keys()) {
    beforeSetting(HTMLElement.prototype, `on${type}`, (element, handler) => handler && noteListener(element, type));
  }

  // `cause` is the action that the running code descends from. Timers and requests carry it to their
  // callbacks, so a poll that began earlier is never taken for the present action's work.
  const BACKGROUND = null;
  const newAction = (loading) => ({ loading, timers: new Map(), requests: new Set(), rounds: new Map(), wrote: false });
  let action = newAction(true);
  let cause = action;
  const resume = (owner) => (cause = owner);
  for (const type of ["pointerdown", "pointerup", "click", "pointermove", "keydown", "keyup", "input", "change", "scroll"]) {
    listen.call(window, type, (event) => event.isTrusted && resume(action), { capture: true, passive: true });
  }

  // Work that comes round again within one action is a loop, which will not end by being waited for.
  const ownerOf = (key, rounds) => (cause === action && !(action.rounds.get(key) >= rounds) ? action : BACKGROUND);
  const countRound = (owner, key) => owner?.rounds.set(key, (owner.rounds.get(key) ?? 0) + 1);

  const live = (id) => (liveTimers.add(id), id);
  const trackTimer = (set, self, [callback, delay, ...rest]) => {
    if (typeof callback !== "function") return live(Reflect.apply(set, self, [callback, delay, ...rest]));
    const wait = Number(delay) || 0;
    const key = `${wait} ${Function.prototype.toString.call(callback).slice(0, 120)}`;
    const owner = ownerOf(key, wait <= 20 ? 8 : action.loading ? 1 : 2);
    const fire = function (...args) {
      owner?.timers.delete(id);
      liveTimers.delete(id);
      countRound(owner, key);
      resume(owner);
      return Reflect.apply(callback, this, args);
    };
    const id = Reflect.apply(set, self, [fire, delay, ...rest]);
    owner?.timers.set(id, wait);
    return live(id);
  };
  wrap(window, "setTimeout", trackTimer);
  wrap(window, "setInterval", (set, self, [callback, ...rest]) => {
    const tick = function (...args) {
      resume(BACKGROUND);
      return Reflect.apply(callback, this, args);
    };
    return live(Reflect.apply(set, self, [typeof callback === "function" ? tick : callback, ...rest]));
  });
  for (const name of ["clearTimeout", "clearInterval"]) {
    wrap(window, name, (clear, self, args) => (action.timers.delete(args[0]), liveTimers.delete(args[0]), Reflect.apply(clear, self, args)));
  }

  /** Returns the function to call when the request ends. */
  const trackRequest = (method, url) => {
    const reads = String(method).toUpperCase() === "GET";
    const request = { name: String(url).split("?")[0], reads };
    const owner = ownerOf(String(url), reads ? 2 : 20);
    owner?.requests.add(request);
    return () => {
      if (owner?.requests.delete(request)) countRound(owner, String(url));
      resume(owner);
    };
  };
  wrap(window, "fetch", (fetch, self, args) => {
    const [resource, options] = args;
    const ended = trackRequest(options?.method ?? resource?.method ?? "GET", resource?.url ?? resource);
    return Reflect.apply(fetch, self, args).finally(ended);
  });
  for (const name of ["json", "text", "blob", "arrayBuffer"]) {
    wrap(Response.prototype, name, (read, self, args) =>
      Reflect.apply(read, self, args).finally(trackRequest("GET", `${self.url}#body`)),
    );
  }
  const opened = new WeakMap();
  wrap(XMLHttpRequest.prototype, "open", (open, self, args) => (opened.set(self, args), Reflect.apply(open, self, args)));
  wrap(XMLHttpRequest.prototype, "send", (send, self, args) => {
    const ended = trackRequest(...(opened.get(self) ?? []));
    listen.call(self, "readystatechange", () => self.readyState === XMLHttpRequest.DONE && ended(), true);
    return Reflect.apply(send, self, args);
  });

  // The browser reports a change to session storage even if this document is gone before it can be asked.
  const signal = (change) => {
    try {
      sessionStorage[change]("longtap:wrote", "");
    } catch {}
  };
  const noteWrite = () => {
    if (action.wrote) return;
    action.wrote = true;
    signal("setItem");
    signal("removeItem");
  };
  const WRITERS = {
    WebSocket: ["send"],
    RTCDataChannel: ["send"],
    Worker: ["postMessage"],
    ServiceWorker: ["postMessage"],
    BroadcastChannel: ["postMessage"],
    Navigator: ["sendBeacon"],
    IDBObjectStore: ["add", "put", "delete", "clear"],
    IDBCursor: ["update", "delete"],
    Cache: ["put", "delete"],
    CookieStore: ["set", "delete"],
    FileSystemFileHandle: ["createWritable"],
  };
  for (const [owner, names] of Object.entries(WRITERS)) {
    for (const name of names) {
      wrap(window[owner]?.prototype, name, (write, self, args) => (noteWrite(), Reflect.apply(write, self, args)));
    }
  }
  beforeSetting(Document.prototype, "cookie", noteWrite);

  // A change to local storage is reported only after a round trip, which a page that leaves at once can outrun.
  const localItems = () => {
    try {
      return Object.entries(localStorage);
    } catch {}
  };
  const noteLeaving = () => {
    if (action.loading) return;
    action.wrote ||= JSON.stringify(action.stored) !== JSON.stringify(localItems());
    if (action.wrote) signal("setItem");
  };
  if (window.navigation instanceof EventTarget) listen.call(navigation, "navigate", () => queueMicrotask(noteLeaving));
  // A document's last report can be lost. Taking away its mark makes the report again.
  signal("removeItem");

  listen.call(window, "longtap:begin", () => resume((action = { ...newAction(false), stored: localItems() })));
  listen.call(window, "longtap:ask", () => {
    const { loading, wrote, timers, requests } = action;
    if (wrote) signal("removeItem");
    const handlesLeaving = savesOnLeaving || LEAVING.some((type) => window[`on${type}`] ?? document[`on${type}`]);
    const awake = missedTheStart || liveTimers.size > 0 || handlesLeaving;
    const detail = JSON.stringify({ loading, wrote, awake, timers: [...timers.values()], requests: [...requests] });
    dispatchEvent(new CustomEvent("longtap:work", { detail }));
  });
})();
