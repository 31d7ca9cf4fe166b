// The menus' choices. Each is a fragment of a scenario file, which the user may edit.

const BEKKER = [
  "dry_sand",
  "lete_sand",
  "sandy_loam",
  "clayey_soil",
  "heavy_clay",
  "snow",
  "lunar",
  "lunar_simulant",
  "grc1",
  "grc3",
  "grc3_scm",
  "mars_simulant",
  "cmu_sand",
];

/** @type {Record<string, string>} */
export const SOILS = {
  ...Object.fromEntries(BEKKER.map((name) => [name, `soil:\n  bekker: {preset: ${name}}`])),
  hybrid: "soil:\n  hybrid: {preset: dry_sand}  # particles; it may be slower than real time",
  rigid: "soil:\n  rigid: {friction: 0.8}",
};

/** @type {Record<string, string>} */
export const ROVERS = Object.fromEntries(
  ["curiosity", "viper", "leo", "buggy", "tracked", "lander", "cart", "prototype"].map((name) => [
    name,
    `rovers:\n  - preset: ${name}\n    commands: [{time: 0, brake: 1}]`,
  ]),
);

/** @type {Record<string, string>} */
export const TERRAINS = {
  craters: "terrain:\n  generated: {seed: 1, size: 60, craters: 40, rocks: 150}",
  level: "terrain:\n  plane: {}",
  slope: "terrain:\n  plane: {slope_deg: 15}",
};

/** @type {Record<string, string>} */
export const GRAVITIES = { mars: "gravity: mars", moon: "gravity: moon", earth: "gravity: earth" };
