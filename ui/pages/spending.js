// What was spent, against the caps, and how each model is doing.

import { badge, empty, h, heading, reconcile } from "../lib/dom.js";
import { count, duration, number, usd, when } from "../lib/format.js";
import { bar, capBar, dayChart, dayName, fillOf, textures } from "./spending-charts.js";

const PERIODS = [7, 30, 90];
const USUAL_PERIOD = 30;
const NONE = "–";

/** On a narrow window, the column's name stands over the figure. */
const figure = (content, column) => h("td", { class: "number", "data-column": column }, content);

function card(title, ...content) {
  return h("section", { class: "card stack", "aria-label": title }, h("h2", {}, title), content);
}

/** Every column but the first holds figures. */
function table(label, [first, ...figures], body) {
  const names = [
    h("th", { scope: "col" }, first),
    figures.map((name) => h("th", { scope: "col", class: "number" }, name)),
  ];
  return h(
    "div",
    { class: "scroll", tabindex: 0, role: "group", "aria-label": label },
    h("table", {}, h("thead", {}, h("tr", {}, names)), body),
  );
}

function tile({ title, amount, note, against }) {
  return card(
    title,
    h("p", { class: "amount" }, amount),
    against && capBar(...against),
    h("p", { class: "muted small" }, note),
  );
}

function tiles(spending) {
  const { days, models, max_day_usd: cap, reserved_usd: reserved } = spending;
  const today = days.at(-1);
  const left = cap - today.total_usd;
  const held = reserved ? ` ${usd(reserved)} is reserved by calls in flight.` : "";
  const sum = (name) => models.reduce((total, model) => total + model[name], 0);
  return [
    {
      title: "Today",
      amount: usd(today.total_usd, today.total_known),
      against: [today.total_usd, cap],
      note: `${left > 0 ? usd(left) : "Nothing"} is left of the daily cap of ${usd(cap)}.${held}`,
    },
    {
      title: `Last ${days.length} days`,
      amount: usd(spending.total_usd, spending.total_known),
      note: `${usd(spending.total_usd / days.length, spending.total_known)} a day on average.`,
    },
    {
      title: "Calls",
      amount: number(sum("calls")),
      note: `${count(sum("tokens_in") + sum("tokens_out"), "token")}, over ${count(models.length, "model")}.`,
    },
  ];
}

function dayRow(day) {
  const parts = day.models.map((each) => `${each.model_id} ${usd(each.cost_usd, each.cost_known)}`);
  const name = h("time", { datetime: day.date }, dayName(day.date));
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, name, h("p", { class: "hint" }, parts.join(" · "))),
    figure(usd(day.total_usd, day.total_known)),
  );
}

function failureRate({ recent_calls: calls, recent_failures: failures }) {
  if (!calls) return NONE;
  const rate = failures / calls;
  const text = `${+(100 * rate).toFixed(1)}%`;
  return rate < 0.05 ? text : badge(text, rate < 0.2 ? "warn" : "bad");
}

const MODEL_COLUMNS = {
  Cost: (model) => usd(model.cost_usd, model.cost_known),
  Calls: (model) => number(model.calls),
  "Tokens in": (model) => number(model.tokens_in),
  "Tokens out": (model) => number(model.tokens_out),
  Median: (model) => ("median_ms" in model ? duration(model.median_ms) : NONE),
  Slow: (model) => ("slow_ms" in model ? duration(model.slow_ms) : NONE),
  "Tokens/s": (model) => (model.tokens_per_s ? model.tokens_per_s.toFixed(1) : NONE),
  Failed: failureRate,
};

function modelRow({ model, rank, most }) {
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, model.model_id, bar(model.cost_usd, most, { fill: fillOf(rank) })),
    Object.entries(MODEL_COLUMNS).map(([column, cell]) => figure(cell(model), column)),
  );
}

function runRow(run) {
  return h(
    "li",
    {},
    h("a", { href: `#/runs/${run.run_id}` }, run.title || "(text removed)"),
    h("time", { class: "number muted small", datetime: run.created_at }, when(run.created_at)),
    capBar(run.cost_usd, run.max_run_usd),
    h(
      "span",
      { class: "number" },
      usd(run.cost_usd, run.cost_known),
      h("span", { class: "muted small" }, ` of ${usd(run.max_run_usd)}`),
    ),
  );
}

function details() {
  const chart = dayChart();
  const [days, models, runs] = [h("tbody"), h("tbody"), h("ol", { class: "dearest" })];
  const [paceNote, capNote] = [h("p", { class: "hint" }), h("span")];
  const figures = h("details", {}, h("summary", { class: "muted small" }, "Show as a table"));
  figures.append(table("Days", ["Day", "Cost"], days));
  const changeCaps = h("a", { href: "#/providers?show=limits" }, "Change the caps");
  const element = h(
    "div",
    { class: "stack" },
    card("By day", chart.element, figures),
    card("By model", table("Models", ["Model", ...Object.keys(MODEL_COLUMNS)], models), paceNote),
    card("Dearest runs", runs, h("p", { class: "hint" }, capNote, changeCaps)),
  );

  const update = (spending) => {
    chart.update(spending);
    reconcile(days, spending.days.filter((day) => day.models.length).reverse(), dayRow);
    const most = spending.models[0].cost_usd;
    reconcile(
      models,
      spending.models.map((model, rank) => ({ model, rank, most })),
      modelRow,
    );
    reconcile(runs, spending.runs, runRow);
    paceNote.textContent =
      `Speed and failures are of each model's latest ${spending.max_recent_calls} calls in the ` +
      "period. One answer in twenty takes longer than Slow.";
    const about = spending.runs.length
      ? "Each is shown against its own cap."
      : "Every run was free.";
    capNote.textContent = `${about} A new run may cost ${usd(spending.max_run_usd)}. `;
  };
  return { element, update };
}

function periodSwitch(chosen, onChange) {
  const choice = (days) => {
    const radio = h("input", { type: "radio", name: "period", checked: days === chosen });
    radio.addEventListener("change", () => onChange(days));
    return h("label", {}, radio, `${days} days`);
  };
  return h("fieldset", { class: "periods", "aria-label": "Period" }, PERIODS.map(choice));
}

export async function mount(root, page) {
  let days = PERIODS.find((period) => period === +page.query.get("days")) ?? USUAL_PERIOD;
  const summary = h("div", { class: "tiles" });
  const body = details();
  const none = empty(
    "Nothing spent in this period",
    "Every call that you or your agents make is counted here as it happens.",
    h("a", { class: "button primary", href: "#/ask" }, "Ask a panel"),
  );
  const caveat = h(
    "p",
    { class: "hint" },
    "A cost marked ~ is not known exactly: a call is in flight, was cut off before its provider " +
      "reported on it, or went to a model with no price. It is counted on the high side.",
  );
  none.classList.add("card");
  body.element.hidden = none.hidden = caveat.hidden = true;

  const refresh = async () => {
    const spending = await page.call("describe_spending", { days });
    const isEmpty = !spending.models.length;
    reconcile(summary, tiles(spending), tile);
    if (!isEmpty) body.update(spending);
    body.element.hidden = isEmpty;
    none.hidden = !isEmpty;
    caveat.hidden = spending.total_known;
  };
  const periods = periodSwitch(days, async (chosen) => {
    days = chosen;
    history.replaceState(null, "", `#/spending?days=${days}`);
    (await started)();
  });
  root.classList.add("spending");
  root.append(heading("Spending", periods), summary, caveat, none, body.element, textures());
  // Midnight changes nothing in the store.
  const started = page.live(refresh, { everyMs: 60_000, restMs: 500 });
  await started;
}
