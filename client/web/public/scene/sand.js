// A sand texture for the ground, which makes speed and scale visible.
import {
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  RepeatWrapping,
} from "../vendor/three.js";

/** The size of one repeat of the texture, in m. */
export const SAND_PERIOD = 8;
const TEXTURE_SIZE = 512; // Texels.
const OCTAVES = [
  { period: 4, weight: 0.05 },
  { period: 16, weight: 0.05 },
  { period: 64, weight: 0.05 },
  { period: 256, weight: 0.08 },
  { period: 512, weight: 0.1 },
];

/**
 * Hashes a lattice point to a number from -0.5 to 0.5.
 * @param {number} i
 * @param {number} j
 * @param {number} period
 */
function latticeValue(i, j, period) {
  let hash = Math.imul((i % period) + 1024 * (j % period) + (period << 20), 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash / 2 ** 32;
}

/**
 * Value noise, interpolated bilinearly on a lattice that repeats after `period` cells.
 * @param {number} x In lattice cells.
 * @param {number} y
 * @param {number} period
 */
function noise(x, y, period) {
  const i = Math.floor(x);
  const j = Math.floor(y);
  const south = (1 - x + i) * latticeValue(i, j, period) + (x - i) * latticeValue(i + 1, j, period);
  const north =
    (1 - x + i) * latticeValue(i, j + 1, period) + (x - i) * latticeValue(i + 1, j + 1, period);
  return south + (y - j) * (north - south);
}

/** @param {boolean} withGrid Whether to draw a line every metre. */
export function sandTexture(withGrid) {
  const texels = new Uint8ClampedArray(4 * TEXTURE_SIZE * TEXTURE_SIZE).fill(255);
  const metre = TEXTURE_SIZE / SAND_PERIOD;
  for (let y = 0; y < TEXTURE_SIZE; ++y) {
    for (let x = 0; x < TEXTURE_SIZE; ++x) {
      let value = withGrid && (x % metre === 0 || y % metre === 0) ? 0.68 : 0.84;
      for (const { period, weight } of OCTAVES) {
        value += weight * noise((x * period) / TEXTURE_SIZE, (y * period) / TEXTURE_SIZE, period);
      }
      const first = 4 * (y * TEXTURE_SIZE + x);
      texels[first] = texels[first + 1] = texels[first + 2] = 255 * value;
    }
  }
  const texture = new DataTexture(new Uint8Array(texels.buffer), TEXTURE_SIZE, TEXTURE_SIZE);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.anisotropy = 4;
  texture.needsUpdate = true;
  return texture;
}
