// One quantity against time, with a line for each wheel or collider.
import { partColor } from "./colors.js";
import { formatFixed } from "./dom.js";

/** The simulated seconds that a plot spans. */
export const WINDOW = 15;
const MARGIN = { left: 38, right: 6, top: 6, bottom: 17 }; // CSS pixels.

/**
 * @param {HTMLCanvasElement} canvas
 * @param {{time: number, values: number[]}[]} samples Oldest first. A missing value is 0.
 * @param {number} minTop The lowest upper limit of the axis, so that noise is not magnified.
 */
export function drawPlot(canvas, samples, minTop) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const context = canvas.getContext("2d");
  if (!context || width === 0 || height === 0) return;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  context.scale(devicePixelRatio, devicePixelRatio);

  let [low, high] = [0, minTop];
  for (const { values } of samples) {
    low = Math.min(low, ...values);
    high = Math.max(high, ...values);
  }
  const tick = roundUp((high - low) / 4);
  // Do not extend the axis by a whole tick for a small overshoot.
  const [lowest, highest] = [Math.floor(low / tick + 0.05), Math.ceil(high / tick - 0.05)];
  const end = Math.max(WINDOW, samples.at(-1)?.time ?? 0);
  const xOf = (/** @type {number} */ time) =>
    width - MARGIN.right - ((end - time) / WINDOW) * (width - MARGIN.left - MARGIN.right);
  const yOf = (/** @type {number} */ value) =>
    MARGIN.top +
    ((highest - value / tick) / (highest - lowest)) * (height - MARGIN.top - MARGIN.bottom);

  context.font = "10px system-ui, sans-serif";
  context.textBaseline = "middle";
  context.textAlign = "right";
  for (let i = lowest; i <= highest; ++i) {
    const y = Math.round(yOf(i * tick));
    context.fillStyle = i === 0 ? "#4a5262" : "#272d39";
    context.fillRect(MARGIN.left, y, width - MARGIN.left - MARGIN.right, 1);
    context.fillStyle = "#8e97a8";
    context.fillText(
      formatFixed(i * tick, Math.max(0, -Math.floor(Math.log10(tick)))),
      MARGIN.left - 5,
      y,
    );
  }
  for (let time = 5 * Math.ceil((end - WINDOW) / 5); time <= end; time += 5) {
    context.fillText(`${time} s`, xOf(time) + 6, height - 5);
  }

  context.lineWidth = 1.3;
  context.lineJoin = "round";
  const latest = samples.at(-1);
  latest?.values.forEach((value, part) => {
    context.strokeStyle = context.fillStyle = partColor(part);
    context.beginPath();
    for (const { time, values } of samples) context.lineTo(xOf(time), yOf(values[part] ?? 0));
    context.stroke();
    context.beginPath();
    context.arc(xOf(latest.time), yOf(value), 2, 0, 2 * Math.PI);
    context.fill();
  });
}

/**
 * Rounds up to 1, 2 or 5 times a power of ten.
 * @param {number} value
 */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((factor) => factor * power >= value) ?? 10);
}
