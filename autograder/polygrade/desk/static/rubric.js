// The dialog in which a question's rubric is changed.

import { attempt, button, call, dialog, el, openDialog, plural, say } from "./common.js";

const FIELDS = { points: "Points", text: "Wording, for markers only", remark: "Remark to a student who has it", if_missed: "Remark to one who has not" };

function row(item) {
  const fields = Object.entries(FIELDS).map(([name, label]) =>
    el(`label.${name}`, {}, el("small", {}, label), el("input", { name, value: item[name] ?? "", autocomplete: "off" })));
  const whole = el("fieldset", { "data-id": item.id ?? 0 }, fields, button("Remove", () => whole.remove()));
  return whole;
}

export function editRubric(view, redraw) {
  const rows = el("div", {}, (view.items.length ? view.items : [{}]).map(row));
  const add = () => rows.appendChild(row({})).querySelector("input").focus();
  const onsubmit = (event) => {
    event.preventDefault();
    const typed = [...rows.children].map((one) => ({
      id: one.dataset.id, ...Object.fromEntries(Object.keys(FIELDS).map((name) => [name, one.elements[name].value])),
    }));
    const items = typed.filter((item) => Object.keys(FIELDS).some((name) => item[name].trim()));
    attempt(async () => {
      try {
        const { rescored } = await call("rubric", { question: view.key, rubric: view.rubric, items });
        dialog.close();
        await redraw();
        say(`The rubric is saved${rescored ? `, and ${plural(rescored, "student")} rescored` : ""}.`, "good");
      } catch (error) {
        if (error.status === 409) await redraw();
        throw new Error(`Not saved. ${error.message}`);
      }
    });
  };
  openDialog(`Rubric of ${view.title}`, el("form.rubric", { onsubmit },
    el("p.muted", {}, "A changed value or remark reaches everyone who is already marked with that item. Negative points take marks off."),
    rows, el("div.row", {}, button("Add an item", add), el("button.primary", {}, "Save the rubric", el("kbd", {}, "Enter")))));
  rows.querySelector("input").focus();
}
