// Added to Formgrader's marking page, so that it saves only what a marker meant, and says when it could not.
(() => {
  const banner = $('<div class="alert alert-danger" role="alert">')
    .css({ position: "fixed", top: 60, left: "20%", right: "20%", zIndex: 9999 }).hide().appendTo("body");
  const warn = (text) => banner.text(text).show();

  // A box for numbers drops a decimal comma, and so turns 0,5 into 5.
  $("input.score, input.extra-credit").attr({ type: "text", inputmode: "decimal" });
  const saveGrade = GradeUI.prototype.save;
  GradeUI.prototype.save = function () {
    const [score, extra] = [this.$score, this.$extra_credit].map((box) => box.val(box.val()?.trim().replace(",", ".")).val() ?? "");
    if (!(score >= 0 && score <= this.model.get("max_score") && extra >= 0)) {
      this.render();
      return warn(`Not saved: the score must be a number from 0 to ${this.model.get("max_score")}.`);
    }
    saveGrade.call(this);
  };

  // Leaving a box saves it if it was changed. Formgrader would save it in any case, and so confirm its mark.
  let saving = 0, failed = false;
  FormGrader.prototype.save = function (then) {
    failed = false;
    banner.hide();
    document.activeElement.blur();
    const wait = () => (saving ? setTimeout(wait, 20) : failed || banner.is(":visible") || then?.());
    wait();
  };

  // Each save says what the page last had from the server, which refuses it if that has changed.
  const answers = JSON.parse(document.currentScript.dataset.answers);
  const stored = new Map();
  const remember = (row) => stored.set(row.id, "max_score" in row ? row.manual_score : row.manual_comment);
  const sync = Backbone.sync;
  Backbone.sync = (method, model, options) => {
    if (method === "read") return sync(method, model, options).done((rows) => [rows].flat().forEach(remember));
    saving += 1;
    const seen = { value: stored.get(model.id) ?? null, answer: answers[model.get("name")] ?? null };
    return sync(method, model, { ...options, attrs: { ...model.toJSON(), seen } })
      .done((row) => {
        remember(row);
        if (row.polygrade) warn(row.polygrade);
        else if (!failed) banner.hide();
      })
      .fail((request) => {
        failed = true;
        $(".glyphicon-refresh").hide();
        warn(`Not saved (${model.get("name")}): ${request.responseJSON?.polygrade ?? "the server did not take it. Enter it again."}`);
      })
      .always(() => (saving -= 1));
  };
})();
