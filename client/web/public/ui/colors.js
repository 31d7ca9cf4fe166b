const PARTS = [
  "#56b4e9",
  "#ff9f43",
  "#4cd9a0",
  "#ff6b81",
  "#b59cff",
  "#f0e442",
  "#7fe3f0",
  "#e8e8e8",
  "#ff5ce1",
  "#a3e635",
  "#5c7cfa",
  "#e03131",
];

/**
 * A wheel or a collider has one colour in the plots, the table and the scene.
 * @param {number} index
 */
export function partColor(index) {
  return PARTS[index % PARTS.length];
}
