import type { BandStatistics } from "vlhtrack";
import { formatColourDescription } from "../experiments/withModel.ts";
import type { Message, TopicLesson } from "./lesson.ts";

/** A band whose correlation with a candidate exceeds this is redundant. */
const REDUNDANCY_THRESHOLD = 0.9;

/** Counts the sampled bands that are not candidates, and the redundant ones among those. */
function countDroppedBands(statistics: BandStatistics): { droppedCount: number; redundantCount: number } {
  const { correlationBands, correlation, candidates } = statistics;
  // The correlation matrix may cover only a sample of the bands, so the nearest sampled band represents a candidate.
  const candidateRows = candidates.map((band) => {
    const distances = correlationBands.map((other) => Math.abs(other - band));
    return distances.indexOf(Math.min(...distances));
  });
  const droppedRows = [...correlationBands.keys()].filter((row) => !candidateRows.includes(row));
  const isRedundant = (row: number): boolean =>
    candidateRows.some(
      (column) => (correlation[row * correlationBands.length + column] ?? 0) > REDUNDANCY_THRESHOLD,
    );
  return { droppedCount: droppedRows.length, redundantCount: droppedRows.filter(isRedundant).length };
}

export const bandClusters: TopicLesson<"bandClusters"> = {
  id: "3",
  topic: "bandClusters",
  shortTitle: "Bands",
  title: "Redundant bands",
  introduction:
    "The network takes three channels, so most bands must go. First each band is scored for how much it shows and how typical it is. Then they are split into K groups, and each group keeps its best.",
  scene: { challenge: "plain", camera: "vis", seed: 12 },
  preset: { frames: 2 },
  requirements: { minBands: 4, minFrames: 1, needsTarget: false },
  settings: { k: 8 },
  controls: ["k"],
  exercise: {
    question: "Keep only three bands. How many of the others are near copies of one that you kept?",
    answers: ["Few", "About half", "Most"],
    instruction: "Lower K to 3.",
    getSolution: () => ({ k: 3 }),
    computeOutcome: ({ data, clip: { info }, settings: { k } }) => {
      if (k === 8) return undefined;
      const { droppedCount, redundantCount } = countDroppedBands(data);
      const samplingNote: Message[] =
        data.correlationBands.length < info.bands
          ? [["That count is of {count} evenly spaced bands.", { count: data.correlationBands.length }]]
          : [];
      return {
        answerIndex:
          k === 3 && droppedCount > 0
            ? Math.min(2, Math.floor((3 * redundantCount) / droppedCount))
            : undefined,
        messages: [
          [
            "{kept} of the {bands} bands go on as candidates.",
            { kept: data.candidates.length, bands: info.bands },
          ],
          [
            "Of the {dropped} that are dropped, {copied} correlate above {least} with a candidate.",
            { dropped: droppedCount, copied: redundantCount, least: REDUNDANCY_THRESHOLD },
          ],
          ...samplingNote,
        ],
      };
    },
    takeaway:
      "Nearby wavelengths tend to show nearly the same picture. But three chosen blindly can miss what matters, so the tracker keeps eight, and leaves the last choice to your words.",
  },
};

export const bandSelection: TopicLesson<"bandSelection"> = {
  id: "4",
  topic: "bandSelection",
  shortTitle: "Words",
  title: "Words choose bands",
  introduction:
    "A language model turns your sentence into a list of numbers, and each candidate band is ranked by how well it matches. Three that match well, and together set the target apart, make a new picture, called pseudo-colour. The paper calls all this LBSM.",
  scene: { challenge: "plain", camera: "vis", seed: 6 },
  preset: { frames: 2, tweaks: { target: "red" } },
  requirements: { minBands: 4, minFrames: 1, needsTarget: true },
  usesModel: true,
  settings: { text: formatColourDescription("red") },
  controls: ["text"],
  suggestions: (["red", "yellow", "green", "blue"] as const).map((colour) => [
    colour,
    formatColourDescription(colour),
  ]),
  exercise: {
    question: "You call the same target “blue” instead of “red”. Which way do the chosen bands move?",
    answers: ["To shorter wavelengths", "To longer wavelengths", "They stay put"],
    instruction: "Change “red” to “blue”. Then try words of your own.",
    getSolution: () => ({ text: formatColourDescription("blue") }),
    computeOutcome: ({ data: { selection, redSelection }, clip: { info }, settings: { text } }) => {
      if (text === formatColourDescription("red")) return undefined;
      const wavelengths = info.wavelengths_nm;
      const computeMeanWavelength = (bands: number[]): number =>
        Math.round(bands.reduce((sum, band) => sum + (wavelengths?.[band] ?? 0), 0) / bands.length);
      const [from, to] = [
        computeMeanWavelength(redSelection.selected),
        computeMeanWavelength(selection.selected),
      ];
      return {
        answerIndex:
          wavelengths && /\bblue\b/i.test(text) ? (to === from ? 2 : Number(to > from)) : undefined,
        messages: [
          [
            "“Red” chose bands {red}. Your sentence chose {now}.",
            { red: redSelection.selected.join(", "), now: selection.selected.join(", ") },
          ],
          wavelengths
            ? ["Their mean wavelength went from {from} nm to {to} nm.", { from, to }]
            : ["This file gives no wavelengths, so a colour word has little to go on."],
        ],
      };
    },
    takeaway:
      "A colour word steers the choice, but only as a nudge. In our tests, most of the benefit came from each band’s measured contrast, and little from the words.",
  },
};
