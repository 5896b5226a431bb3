// The charts. Widths are percentages and nothing is scaled, so text keeps its size in any window.

import { h, reconcile, svg } from "../lib/dom.js";
import { usd } from "../lib/format.js";

// A series has a texture as well as a colour. The last is for all the cheaper models together.
const TEXTURES = [
  "",
  "M-2 2l4-4M0 8l8-8M6 10l4-4",
  "M2 2h.1M6 6h.1",
  "M-2 6l4 4M0 0l8 8M6-2l4 4",
  "M4-2v12",
  "M-2 4h12",
];
const OTHERS = TEXTURES.length - 1;

const PLOT_TOP = 24;
const PLOT_BOTTOM = 224;
const GRID_LINES = 4;
// A cap further above the dearest day than this would flatten every bar.
const FARTHEST_CAP = 3;

const DAY = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });

const percent = (fraction) => `${(100 * fraction).toFixed(3)}%`;

export function dayName(date) {
  return DAY.format(new Date(`${date}T12:00`));
}

/** What the other charts' fills refer to. It belongs in the page once. */
export function textures() {
  const patterns = TEXTURES.map((path, series) =>
    svg(
      "pattern",
      { id: `series-${series}`, width: 8, height: 8, patternUnits: "userSpaceOnUse" },
      svg("rect", { width: 8, height: 8, class: `series-${series}` }),
      path && svg("path", { d: path, class: "texture" }),
    ),
  );
  return svg("svg", { class: "unseen", "aria-hidden": "true" }, svg("defs", {}, patterns));
}

/** The fill for the model that is this far down the list, dearest first. */
export function fillOf(rank) {
  return `url(#series-${Math.min(rank, OTHERS)})`;
}

/** A level bar. Its figure must stand beside it as text. */
export function bar(amount, whole, attributes = {}) {
  const width = percent(amount > 0 ? Math.min(Math.max(amount / whole, 0.005), 1) : 0);
  return svg(
    "svg",
    { class: "bar", "aria-hidden": "true" },
    svg("rect", { class: "track", width: "100%", height: "100%" }),
    svg("rect", { width, height: "100%", ...attributes }),
  );
}

export function capBar(amount, cap) {
  const tone = amount >= cap ? "bad" : amount >= 0.8 * cap ? "warn" : "";
  return bar(amount, cap, { class: `used ${tone}` });
}

/** A day's cost for each series, in the same order for every day. */
function split(day, models) {
  const paid = models.filter((model) => model.cost_usd > 0).map((model) => model.model_id);
  const names = paid.length > TEXTURES.length ? [...paid.slice(0, OTHERS), "Others"] : paid;
  const parts = names.map((name, rank) => ({ name, rank, cost: 0, known: true }));
  for (const { model_id, cost_usd, cost_known } of day.models) {
    const part = parts[Math.min(paid.indexOf(model_id), OTHERS)];
    if (!part) continue;
    part.cost += cost_usd;
    part.known &&= cost_known;
  }
  return parts;
}

/** An axis in round steps, which reaches the cap if it can. */
function scaleFor(days, cap) {
  const dearest = Math.max(...days.map((day) => day.total_usd));
  const reach = (dearest && cap > FARTHEST_CAP * dearest ? dearest : Math.max(dearest, cap)) || 1;
  const power = 10 ** Math.floor(Math.log10(reach / GRID_LINES));
  const step = power * [1, 2, 5, 10].find((times) => times * power * (GRID_LINES + 1) >= reach);
  const steps = Math.ceil(reach / step - 1e-9);
  const ticks = Array.from({ length: steps + 1 }, (_, index) => +(index * step).toPrecision(6));
  const top = ticks.at(-1);
  return { ticks, top, y: (amount) => PLOT_BOTTOM - ((PLOT_BOTTOM - PLOT_TOP) * amount) / top };
}

function level(y, kind) {
  return svg("line", { class: kind, x1: 0, x2: "100%", y1: y, y2: y });
}

function gridLine(amount, scale) {
  const y = scale.y(amount);
  return [level(y, "grid"), svg("text", { x: -8, y: y + 4, "text-anchor": "end" }, usd(amount))];
}

function capLine(cap, scale) {
  const isBeyond = cap > scale.top;
  const y = isBeyond ? PLOT_TOP - 16 : scale.y(cap);
  const words = `Daily cap ${usd(cap)}${isBeyond ? ", far above this scale" : ""}`;
  return [level(y, "cap"), svg("text", { class: "cap", x: 0, y: y - 6 }, words)];
}

function column(day, index, { days, models }, scale) {
  const slot = 1 / days.length;
  const across = { x: percent((index + 0.14) * slot), width: percent(0.72 * slot) };
  let below = 0;
  const blocks = split(day, models)
    .filter((part) => part.cost > 0)
    .map(({ cost, rank }) => {
      const height = scale.y(0) - scale.y(cost);
      return svg("rect", { ...across, y: scale.y((below += cost)), height, fill: fillOf(rank) });
    });
  const middle = { x: percent((index + 0.5) * slot), "text-anchor": "middle" };
  const isNamed = (days.length - 1 - index) % Math.ceil(days.length / 5) === 0;
  const band = { x: percent(index * slot), width: percent(slot), height: PLOT_BOTTOM - PLOT_TOP };
  return svg(
    "g",
    { class: "day", "data-date": day.date },
    svg("rect", { class: "band", y: PLOT_TOP, ...band }),
    blocks,
    !day.total_known && svg("text", { ...middle, y: scale.y(below) - 3 }, "~"),
    isNamed && svg("text", { ...middle, y: PLOT_BOTTOM + 18 }, dayName(day.date)),
  );
}

function plot(spending) {
  const scale = scaleFor(spending.days, spending.max_day_usd);
  return svg(
    "svg",
    { height: PLOT_BOTTOM + 24, "aria-hidden": "true" },
    scale.ticks.map((amount) => gridLine(amount, scale)),
    spending.days.map((day, index) => column(day, index, spending, scale)),
    capLine(spending.max_day_usd, scale),
  );
}

function legendEntry({ name, rank, cost, known }) {
  const swatch = svg("rect", { width: 14, height: 14, rx: 3, fill: fillOf(rank) });
  return h(
    "li",
    {},
    svg("svg", { width: 14, height: 14, "aria-hidden": "true" }, swatch),
    h("span", {}, name),
    h("b", { class: "number" }, usd(cost, known)),
  );
}

const KEY_STEPS = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -7,
  PageUp: 7,
  Home: -Infinity,
  End: Infinity,
};

/** Stacked bars. The pointer or the arrow keys choose a day, whose figures are in the legend. */
export function dayChart() {
  const chart = h("div", { class: "chart", role: "slider", tabindex: 0, "aria-label": "Day" });
  const caption = h("h3");
  const legend = h("ul", { class: "legend", "aria-label": "The chosen day by model" });
  let spending;
  let daysBack = 0;

  const choose = (wanted) => {
    const { days, models } = spending;
    const index = Math.min(Math.max(wanted, 0), days.length - 1);
    const day = days[index];
    daysBack = days.length - 1 - index;
    chart
      .querySelectorAll(".day")
      .forEach((each, at) => each.classList.toggle("chosen", at === index));
    caption.textContent = `${dayName(day.date)}: ${usd(day.total_usd, day.total_known)}`;
    const parts = split(day, models);
    reconcile(legend, parts, legendEntry);
    const spoken = parts.filter((p) => p.cost).map((p) => `${p.name} ${usd(p.cost, p.known)}`);
    chart.ariaValueMin = 0;
    chart.ariaValueMax = days.length - 1;
    chart.ariaValueNow = index;
    chart.ariaValueText = [caption.textContent, ...spoken].join(", ");
  };
  const step = (by) => choose(spending.days.length - 1 - daysBack + by);
  const point = ({ clientX }) => {
    const { left, width } = chart.firstChild.getBoundingClientRect();
    choose(Math.floor(((clientX - left) / width) * spending.days.length));
  };
  chart.addEventListener("pointermove", point);
  chart.addEventListener("pointerdown", point);
  chart.addEventListener("keydown", (event) => {
    if (!KEY_STEPS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    step(KEY_STEPS[event.key]);
  });

  const update = (latest) => {
    spending = latest;
    chart.replaceChildren(plot(spending));
    step(0);
  };
  return { element: h("div", { class: "stack tight" }, chart, caption, legend), update };
}
