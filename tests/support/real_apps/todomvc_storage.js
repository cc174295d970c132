// Stands in for localStorage and keeps its content on the server, where a test can seed it and read it
// after the browser has gone. Requests are synchronous because localStorage is.
(() => {
  const exchange = (method, body) => {
    const request = new XMLHttpRequest();
    request.open(method, "/storage", false);
    request.send(body);
    return request.responseText;
  };
  const items = JSON.parse(exchange("GET"));
  const save = () => void exchange("PUT", JSON.stringify(items));
  const methods = {
    getItem: (key) => items[key] ?? null,
    setItem: (key, value) => ((items[key] = String(value)), save()),
    removeItem: (key) => (delete items[key], save()),
  };
  const storage = new Proxy(items, {
    get: (_, key) => methods[key] ?? items[key],
    set: (_, key, value) => (methods.setItem(key, value), true),
  });
  Object.defineProperty(window, "localStorage", { value: storage });
})();
