import type { PatchMean } from "../workers/ExperimentWorker.ts";
import type { TopicLesson } from "./lesson.ts";

export const mosaic: TopicLesson<"mosaic"> = {
  id: "1",
  topic: "mosaic",
  shortTitle: "Mosaic",
  title: "From mosaic to cube",
  introduction:
    "Light is a mix of wavelengths, from short (blue) to long (red) and beyond. Your eye sorts them into three bins. A hyperspectral camera has many narrow bins, called bands. Yet its sensor gives just one grey picture.",
  scene: { challenge: "plain", camera: "vis", seed: 8 },
  preset: { frames: 2 },
  requirements: { minBands: 2, minFrames: 1, needsTarget: false },
  settings: { band: 0, spot: null },
  controls: ["band"],
  exercise: {
    question: "Up close, that picture looks woven. Why do two neighbouring cells differ?",
    answers: ["They see different objects", "They see different wavelengths", "The sensor is faulty"],
    instruction: "Hover over the magnified cells, or tap them, and watch the band change.",
    getSolution: ({ clip }) => ({ band: Math.ceil(0.75 * (clip.info.bands - 1)) }),
    computeOutcome: ({ data: { period, mosaic }, clip: { info }, settings: { band } }) =>
      band === 0
        ? undefined
        : {
            answerIndex: 1,
            messages: [
              [
                "Each cell has its own filter. Band {band} comes back every {period} cells.",
                { band, period },
              ],
              [
                "Gathering like cells turns one picture of {raw} into {bands} pictures of {size}.",
                {
                  raw: `${mosaic.width}×${mosaic.height}`,
                  bands: info.bands,
                  size: `${info.width}×${info.height}`,
                },
              ],
            ],
          },
    takeaway:
      "That stack of pictures is a cube. Read it through at one pixel, and you have that pixel’s spectrum.",
  },
};

/** Two colours are indistinguishable if no channel differs by more than this, out of 255. */
const COLOUR_TOLERANCE = 12;
/** Two spectra are indistinguishable if their angle is at most this, in degrees. */
const ANGLE_TOLERANCE = 3;

/** Returns the largest absolute difference between two patches in red, green or blue. */
export function computeColourDistance(a: PatchMean, b: PatchMean): number {
  return Math.max(...a.rgb.map((level, channel) => Math.abs(level - (b.rgb[channel] ?? 0))));
}

export const materials: TopicLesson<"materials"> = {
  id: "2",
  topic: "materials",
  shortTitle: "Materials",
  title: "Same colour, different material",
  introduction:
    "To show a cube on a screen, its bands are mixed down to red, green and blue. This is false colour, and the mixing throws detail away. A is the target, and you can move B.",
  scene: { challenge: "look-alike", camera: "vis", seed: 23 },
  preset: { frames: 20, tweaks: { kelvin: 5000 } },
  requirements: { minBands: 3, minFrames: 1, needsTarget: true },
  settings: { kelvin: 5000, strength: 1, spot: null },
  controls: ["kelvin", "strength"],
  exercise: {
    question: "The white lamp turns orange. What can tell A from B then?",
    answers: ["Only their colours", "Only their spectra", "Both", "Neither"],
    instruction: "Warm the light to 3000 K.",
    getSolution: () => ({ kelvin: 3000 }),
    computeOutcome: ({ data: { original, relit }, settings: { kelvin } }) => {
      if (Math.abs(kelvin - 5000) < 1000) return undefined;
      const distance = computeColourDistance(...relit.patches);
      const [coloursDiffer, spectraDiffer] = [distance > COLOUR_TOLERANCE, relit.angle > ANGLE_TOLERANCE];
      const answerIndex = coloursDiffer ? (spectraDiffer ? 2 : 0) : spectraDiffer ? 1 : 3;
      return {
        answerIndex: kelvin < 5000 ? answerIndex : undefined,
        messages: [
          [
            "The light moved A’s colour by {shift} levels of 255. A and B are {gap} apart in colour.",
            { shift: computeColourDistance(original.patches[0], relit.patches[0]), gap: distance },
          ],
          [
            "Their spectra are {now}° apart, and were {before}°. The same shape would give 0°.",
            { now: relit.angle.toFixed(1), before: original.angle.toFixed(1) },
          ],
        ],
      };
    },
    takeaway:
      "A lamp tilts a spectrum, but leaves its bumps and dips in place. The tracker keeps those as the target’s signature, with its tint relative to the scene.",
  },
};
