// The frame: the tabs, the keys that work everywhere, and the heartbeat that keeps a marker's answer theirs.

import { attempt, call, dialog, el, isBusy, place, plural, points, say, screen, table } from "./common.js";
import { showAttention, showTeam, showTotals } from "./instructor.js";
import * as marking from "./marking.js";

const HEARTBEAT_MS = 20_000;
const lists = { progress: ["Progress", showProgress] };
let overview, current;

function drawTabs() {
  const focused = document.activeElement?.dataset.tab;
  const tab = (name, ...label) =>
    el("button", { type: "button", onclick: () => go(name), "data-tab": name, "aria-current": String(name === current) }, label);
  document.getElementById("tabs").replaceChildren(
    ...overview.questions.map((one) => tab(one.key, one.title, el("small", {}, one.left ? `${one.left} left` : "done"))),
    ...Object.entries(lists).map(([name, [label]]) => tab(name, label)));
  if (focused) document.querySelector(`[data-tab="${CSS.escape(focused)}"]`)?.focus();
}

async function refresh() {
  overview = await call("overview", marking.holding());
  drawTabs();
}

function go(name) {
  return attempt(async () => {
    say("");
    if (name in lists) {
      await marking.leave();
      await lists[name][1]();
    } else await marking.start(name);
    place.set((current = name));
    drawTabs();
    screen.focus({ preventScroll: true });
    scrollTo(0, 0);
  });
}

const names = () => [...overview.questions.map((one) => one.key), ...Object.keys(lists)];
const step = (by) => go(names().at((names().indexOf(current) + by) % names().length));

async function showProgress() {
  await refresh();
  const section = (one) => [
    el("h2", {}, one.title, el("small", {}, ` ${one.key.split("/").at(-1)}`)),
    el("progress", { max: one.done + one.left || 1, value: one.left ? one.done : one.done || 1, "aria-label": one.title }),
    el("p.muted", {}, `${one.done} of ${plural(one.done + one.left, "answer")} marked`,
      one.passed > 0 && `; ${one.passed} passed to the instructor`),
    one.markers.length > 0 && table(["Marker", "#Marked", `#Mean, of ${points(one.maximum)}`],
      one.markers.map((marker) => [marker.name, marker.count, marker.mean.toFixed(2)])),
  ];
  screen.replaceChildren(el("div.page", {}, el("h1", {}, "Progress"), overview.questions.map(section),
    el("p.muted", {}, overview.questions.length
      ? "Each marker gets like answers in a row, so early means differ by more than the markers do."
      : "This assignment has no question for a person to mark.")));
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), textarea");
  if (typing || event.metaKey || (event.ctrlKey && !event.altKey) || isBusy()) return;
  if (dialog.open) {
    if (event.key === dialog.dataset.key) dialog.close();
  } else if (event.key === "]" || event.key === "[") step(event.key === "]" ? 1 : -1);
  else if (!(current in lists)) marking.onKey(event);
});

document.addEventListener("progressed", ({ detail }) => {
  Object.assign(overview.questions.find((one) => one.key === detail.key) ?? {}, { left: detail.left });
  drawTabs();
});
addEventListener("pagehide", () => marking.leave({ keepalive: true }).catch(() => {}));

try {
  overview = await call("overview");
  document.title = `Marking ${overview.assignment}`;
  document.getElementById("assignment").textContent = overview.assignment;
  document.getElementById("marker").textContent = overview.marker;
  marking.setRole(overview.instructor);
  if (overview.instructor) {
    Object.assign(lists, {
      attention: ["Needs attention", showAttention], totals: ["Totals", showTotals], team: ["Team", showTeam],
    });
  }
  const first = overview.questions.find((one) => one.left)?.key ?? (overview.instructor ? "attention" : "progress");
  await go(names().includes(place.get()) ? place.get() : first);
  setInterval(() => isBusy() || refresh().catch(() => {}), HEARTBEAT_MS);
} catch (error) {
  say(error.message, "bad");
}
