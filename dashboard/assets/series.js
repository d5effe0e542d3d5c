// Draws each `data-series` with uPlot: one accent, and dashes to tell the other lines apart.
const LOOKS = [["--accent", 2.5, []], ["--ink", 1.5, []], ["--quiet", 1.5, [7, 4]], ["--quiet", 1.5, [2, 3]]];
const colour = (name) => () => getComputedStyle(document.body).getPropertyValue(name);
const axis = { stroke: colour("--quiet"), grid: { stroke: colour("--rule"), width: 1 }, ticks: { show: false } };
const when = (options) => (second) => new Date(second * 1000).toLocaleString("en-GB", { timeZone: "UTC", ...options });

for (const place of document.querySelectorAll("[data-series]")) {
  const { lines, points } = JSON.parse(place.dataset.series);
  const times = points.map(([time]) => time);
  const isBrief = times.at(-1) - times[0] < 86400;
  const label = when(isBrief ? { timeStyle: "medium" } : { day: "numeric", month: "short" });
  const size = () => ({ width: place.clientWidth, height: 230 });
  const step = () => Math.ceil(times.length / (place.clientWidth / 90));
  // With no pointer on the chart, the legend gives the latest point.
  const latest = (plot, value, line, at) => (at === null ? plot.data[line].at(-1) : value)?.toFixed(1) ?? "none";
  const series = lines.map((name, at) => {
    const [stroke, width, dash] = LOOKS[at];
    return { label: name, stroke: colour(stroke), width, dash, spanGaps: true, points: { fill: colour(stroke) }, value: latest };
  });
  const options = {
    ...size(),
    padding: [10, 30, 0, 0],
    cursor: { drag: { x: false }, y: false },
    legend: { markers: { dash: (_, at) => ["solid", "solid", "dashed", "dotted"][at - 1] } },
    axes: [{ ...axis, splits: () => times.filter((_, at) => at % step() === 0), values: (_, all) => all.map(label) }, axis],
    series: [{ label: "On", value: (_, time) => when({ dateStyle: "medium" })(time ?? times.at(-1)) }, ...series],
  };
  const plot = new uPlot(options, [times, ...lines.map((_, at) => points.map(([, values]) => values[at]))], place);
  new ResizeObserver(() => plot.setSize(size())).observe(place);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot.redraw(false, true));
}
