// The instructor's own screens: who needs attention, the totals, and the team.

import { attempt, button, call, cells, dialog, el, linkOf, openDialog, plural, points, say, screen, table } from "./common.js";

const SHOWN = 8; // of the students with one cause, before the rest are folded away
const named = (one) => [el("bdi", {}, one.name), one.name !== one.student && el("small", {}, one.student),
  one.partners.length > 0 && el("small", {}, `with ${one.partners.join(", ")}`)];
const sentence = (text) => text[0].toUpperCase() + text.slice(1);
const whom = (students) => (students.length > 1 ? plural(students.length, "student") : students[0].name);

function decide(students, action, done, details = {}) {
  return attempt(async () => {
    const seen = Object.fromEntries(students.map((one) => [one.student, one.version]));
    try {
      const now = await call("decide", { action, seen, ...details });
      dialog.close();
      await (screen.querySelector("#totals") ? showTotals() : drawAttention(now));
      screen.focus({ preventScroll: true });
      say(`${whom(students)}: ${done}.`, "good");
    } catch (error) {
      if (error.status === 409) {
        dialog.close();
        await showAttention();
      }
      throw new Error(`Not saved. ${error.message}`);
    }
  });
}

const excuse = (students) => decide(students, "excuse", "excused");
const form = (submit, ...content) => el("form", { onsubmit: (event) => { event.preventDefault(); submit(); } }, content);

function giveTotal(students) {
  const total = el("input.short", { inputMode: "decimal", autofocus: true, id: "total" });
  openDialog(`A total for ${whom(students)}`,
    form(() => decide(students, "total", `a total of ${total.value}`, { total: total.value }),
      el("p.muted", {}, "It stands in place of every mark and any late penalty, until other work is handed in."),
      students.some((one) => one.partners.length) && el("p.muted", {}, "A total is personal: partners who are not named here keep their own."),
      el("label.score", {}, "Total", total, `of ${points(students[0].maximum)}`),
      el("button.primary", {}, "Give this total", el("kbd", {}, "Enter"))));
}

const look = (one, cause) => attempt(async () => {
  const notebook = one.notebook || one.notebooks[0];
  const shown = notebook ? (await call("cells", { student: one.holder, notebook, names: one.cells })).cells : [];
  const boxes = one.marks.map((mark) =>
    el("input.short", { inputMode: "decimal", name: mark.key, placeholder: mark.score === null ? "–" : points(mark.score) }));
  const scores = () => Object.fromEntries(boxes.map((box) => [box.name, box.value]));
  const whole = () => attempt(async () =>
    dialog.querySelector("#cells").replaceChildren(...cells((await call("cells", { student: one.holder, notebook, names: [] })).cells)));
  openDialog(one.name, [
    el("p.notice", {}, sentence(one.text)),
    boxes.length > 0 && form(() => decide([one], "accept", "accepted", { cause, scores: scores() }),
      el("div.scores", {}, one.marks.map((mark, place) => el("label.score", {}, el("span", {}, mark.cell), boxes[place], `of ${points(mark.maximum)}`))),
      el("div.row", {}, el("button.primary", {}, one.acceptable ? "Accept, with any scores typed here" : "Save these scores"), button("Give a total", () => giveTotal([one])),
        button("Excuse", () => excuse([one])), shown.length > 0 && one.cells.length > 0 && button("Whole notebook", whole))),
    el("div", { id: "cells" }, shown.length ? cells(shown) : el("p.muted", {}, "There is no notebook to show. The files are in submitted/.")),
  ]);
});

function actions(students, cause) {
  const all = students.length > 1 ? ` all ${students.length}` : "";
  return el("div.row", {},
    !all && students[0].notebooks.length > 0 && button("Look", () => look(students[0], cause)),
    students.every((one) => one.acceptable) && button(`Accept${all}`, () => decide(students, "accept", "accepted", { cause })),
    button(all ? `Give${all} a total` : "Give a total", () => giveTotal(students)),
    button(`Excuse${all}`, () => excuse(students)));
}

function drawAttention({ causes, decided }) {
  const section = ({ cause, cases }) => {
    const list = (some) => table(["Student", "What happened", ""], some.map((one) => [named(one), sentence(one.text), actions([one], cause)]));
    return el("section.cause", {},
      el("header", {}, el("h2", {}, sentence(cause)), cases.length > 1 && actions(cases, cause)),
      list(cases.slice(0, SHOWN)),
      cases.length > SHOWN && el("details", {}, el("summary", {}, `${cases.length - SHOWN} more`), list(cases.slice(SHOWN))));
  };
  const reopen = (one) => button("Reopen", () => decide([one], "reopen", "reopened"));
  screen.replaceChildren(el("div.page", {},
    el("h1", {}, causes.length ? "Needs attention" : "Nothing needs attention"),
    causes.length > 0 && el("p.muted", {}, "Accept lets the scores stand as they are; a missing student then has no total. An excused student has none either."),
    causes.map(section),
    decided.length > 0 && el("details", {}, el("summary", {}, `${decided.length} dealt with`),
      table(["Student", "Decision", ""], decided.map((one) => [named(one), sentence(one.decision), reopen(one)])))));
}

export const showAttention = async () => drawAttention(await call("attention"));

export async function showTotals() {
  const { students } = await call("totals");
  const row = (one) => [named(one), one.total === null ? "–" : points(one.total), one.penalty ? `−${points(one.penalty)}` : "",
    el("span.muted", {}, one.why || one.decision),
    el("div.row.quiet", {}, button("Give a total", () => giveTotal([one])), button("Excuse", () => excuse([one])))];
  const rows = table(["Student", `#Total, of ${points(students[0]?.maximum ?? 0)}`, "#Late", "", ""], students.map(row));
  const find = el("input", { type: "search", placeholder: "Find a student", "aria-label": "Find a student",
    oninput: () => { for (const one of rows.tBodies[0].rows) one.hidden = !one.cells[0].textContent.toLowerCase().includes(find.value.toLowerCase()); } });
  screen.replaceChildren(el("div.page", { id: "totals" }, el("h1", {}, "Totals"),
    el("p.muted", {}, `${students.filter((one) => one.total !== null).length} of ${plural(students.length, "student")} have a final total.`), find, rows));
}

export async function showTeam(change = {}) {
  const { tokens } = await call("team", change);
  const name = el("input", { id: "name", autocomplete: "off" });
  const row = ([marker, secret]) => [marker,
    el("input", { readOnly: true, value: linkOf(secret), "aria-label": `${marker}'s link`, onfocus: (event) => event.target.select() }),
    button("Remove", () => attempt(() => showTeam({ remove: marker })))];
  const markers = Object.entries(tokens).filter(([marker]) => marker !== "instructor");
  screen.replaceChildren(el("div.page", {}, el("h1", {}, "Team"),
    el("p.muted", {}, "Send each marker their own link. It opens the questions, model answers, rubrics and students' notebooks of this assignment, and nothing else. Markers on other machines need TLS or a tunnel: see the manual."),
    markers.length > 0 && table(["Marker", "Link", ""], markers.map(row)),
    form(() => attempt(async () => { await showTeam({ add: name.value }); document.getElementById("name").focus(); }),
      el("label", { htmlFor: "name" }, "A new marker's name"), el("div.row", {}, name, el("button.primary", {}, "Add")))));
}
