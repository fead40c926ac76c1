// What every screen uses: calls to the server, elements, the status line and the dialog.

const token = location.hash.slice(1).split("/")[0];
export const screen = document.getElementById("screen");
export const dialog = document.getElementById("dialog");
const status = document.getElementById("status");

// Resolves only once the server has committed. An error's `status` is 0 if nothing answered.
export async function call(name, details = {}, options = {}) {
  let response, body;
  try {
    response = await fetch(`api/${name}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}` },
      body: JSON.stringify(details),
      signal: AbortSignal.timeout(90_000),
      ...options,
    });
    body = await response.json();
  } catch {
    const message = response ? "The server met a fault, which its terminal shows." : "The server does not answer.";
    throw Object.assign(new Error(message), { status: 0 });
  }
  if (!response.ok) throw Object.assign(new Error(body.error), { status: response.status });
  return body;
}

// Children that are strings become text, never markup.
export function el(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key in element) element[key] = value;
    else element.setAttribute(key, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

// Only for HTML that the server has sanitised.
export const sanitised = (tag, html) => el(tag, { innerHTML: html });

export const points = (number) => String(Math.round(number * 100) / 100);
export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const button = (label, onclick, key = "", kind = "") =>
  el(`button${kind}`, { type: "button", onclick }, label, key && el("kbd", {}, key));
export const linkOf = (secret) => `${location.origin}${location.pathname}#${secret}`;

export function table(headings, rows) {
  const cell = (tag, content, column) => el(headings[column].startsWith("#") ? `${tag}.number` : tag, {}, content);
  return el("table.listing", {},
    el("thead", {}, el("tr", {}, headings.map((text, column) => cell("th", text.replace(/^#/, ""), column)))),
    el("tbody", {}, rows.map((row) => el("tr", {}, row.map((content, column) => cell("td", content, column))))));
}

export function cells(shown) {
  const kinds = { markdown: "div.markdown.prose", code: "div.code", raw: "div.raw" };
  return shown.map((cell) =>
    el(cell.is_answer ? "div.cell.own" : "div.cell", { "data-id": cell.grade_id },
      sanitised(kinds[cell.kind], cell.source), cell.outputs.map((html) => sanitised("div.output", html))));
}

// `tone` is "good", "bad" or "". In a dialog it is said there, since the page behind is inert.
export function say(text, tone = "") {
  const line = dialog.open ? dialog.querySelector(".said") : status;
  line.textContent = text;
  line.dataset.tone = tone;
}

export function openDialog(title, content, key = "") {
  dialog.replaceChildren(
    el("header", {}, el("h2", { id: "dialog-title" }, title), button("Close", () => dialog.close(), "Esc")),
    el("p.said", { role: "status" }),
    el("div.content", { tabIndex: 0 }, content));
  dialog.dataset.key = key;
  if (!dialog.open) dialog.showModal();
  (dialog.querySelector("[autofocus]") ?? dialog.querySelector(".content")).focus();
}

// Runs one thing at a time, so that a key pressed while a save is under way cannot land on the next answer.
let busy = false;
export const isBusy = () => busy;
export async function attempt(work) {
  if (busy) return;
  busy = true;
  document.body.setAttribute("aria-busy", "true");
  try {
    await work();
  } catch (error) {
    say(error.message, "bad");
  } finally {
    busy = false;
    document.body.removeAttribute("aria-busy");
  }
}

export const place = {
  get: () => decodeURIComponent(location.hash.split("/").slice(1).join("/")),
  set: (name) => history.replaceState(null, "", `#${token}/${encodeURIComponent(name)}`),
};
