// Tells the test's server what the page did.
const store = (entry) => fetch("/store", { method: "POST", body: JSON.stringify(entry) });
