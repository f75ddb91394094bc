/** The side of a VIS mosaic cell, in sensor pixels. */
export const MOSAIC_PERIOD = 4;

export const WIDTH = 192;
export const HEIGHT = 128;
const RADIUS = 16;

const gaussian = (band, peak, width) => Math.exp(-(((band - peak) / width) ** 2));

export function sampleBackground(x, y, band) {
  const texture = 1 + 0.2 * Math.sin(x / 5 + 2 * Math.sin(y / 9)) + 0.15 * Math.cos(y / 4 + x / 13);
  return texture * (70 + 90 * gaussian(band, 4, 4));
}

function sampleDisc(x, y, band) {
  const texture = 1 + 0.12 * Math.sin(x / 2) * Math.cos(y / 3);
  return texture * (50 + 300 * gaussian(band, 13, 3.5));
}

// Sinusoidal, so that the disc stays in view for any frame count. The first steps exceed 10 px.
function getDiscCentre(frameIndex) {
  return [Math.round(96 + 52 * Math.sin(frameIndex / 5)), Math.round(64 + 24 * Math.sin(frameIndex / 7))];
}

/** Returns the box of a second object, a square with another spectrum that moves along the bottom edge. */
export const getSquareBox = (frame) => [10 * frame, 104, 20, 20];

export function renderMosaic([cx, cy], hiddenFraction = 0, squareBox = undefined) {
  const [left, top, side] = squareBox || [];
  const width = WIDTH * MOSAIC_PERIOD;
  const height = HEIGHT * MOSAIC_PERIOD;
  const data = Uint16Array.from({ length: width * height }, (_, index) => {
    const [column, row] = [index % width, Math.floor(index / width)];
    const [x, y] = [Math.floor(column / MOSAIC_PERIOD) + 0.5, Math.floor(row / MOSAIC_PERIOD) + 0.5];
    const band = (row % MOSAIC_PERIOD) * MOSAIC_PERIOD + (column % MOSAIC_PERIOD);
    if (x > left && x < left + side && y > top && y < top + side) return 40 + 330 * gaussian(band, 1, 3);
    const isOnDisc = x < cx + RADIUS * (1 - 2 * hiddenFraction) && Math.hypot(x - cx, y - cy) <= RADIUS;
    return isOnDisc ? sampleDisc(x - cx, y - cy, band) : sampleBackground(x, y, band);
  });
  return { width, height, data };
}

/**
 * Renders a textured disc with a distinct spectrum over a textured background, in counts up to about 400.
 * `hiddenFractions` maps a frame number to the fraction of the disc's width that is hidden, from the right.
 */
export function renderMovingDisc(
  frameCount,
  { hiddenFrom = Infinity, hiddenFractions = {}, withSquare = false } = {},
) {
  const centres = Array.from({ length: frameCount }, (_, index) => getDiscCentre(index));
  return {
    mosaics: centres.map((centre, index) =>
      renderMosaic(
        centre,
        index + 1 >= hiddenFrom ? 1 : (hiddenFractions[index + 1] ?? 0),
        withSquare && getSquareBox(index + 1),
      ),
    ),
    groundTruth: centres.map(([x, y]) => [x - RADIUS, y - RADIUS, 2 * RADIUS, 2 * RADIUS]),
  };
}
