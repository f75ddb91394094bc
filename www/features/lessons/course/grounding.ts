import type { TopicLesson } from "./lesson.ts";

const PRESENT_PHRASE = "the blue starfish";
const ABSENT_PHRASE = "a bicycle";

export const grounding: TopicLesson<"grounding"> = {
  id: "9",
  topic: "grounding",
  shortTitle: "Find",
  title: "From words to a box",
  introduction:
    "So far a box has told the tracker what to follow. Grounding finds that box from words. A second network, OWL-ViT, proposes a box for each of 576 patches of the frame, and gives each a list of numbers. Your phrase becomes such a list too, and the closest boxes win.",
  scene: { challenge: "plain", camera: "vis", seed: 3 },
  // At the other lessons' size, the objects are too small for the detector.
  preset: { frames: 60, size: [384, 216] },
  requirements: { minBands: 1, minFrames: 1, needsTarget: false },
  usesModel: true,
  settings: { text: PRESENT_PHRASE },
  controls: ["text"],
  suggestions: [
    ["The blue starfish", PRESENT_PHRASE],
    ["A kite", "a kite"],
    ["The red starfish", "the red starfish"],
    ["A bicycle", ABSENT_PHRASE],
  ],
  exercise: {
    question: "You ask for a bicycle, and there is none. What comes back?",
    answers: ["The most bicycle-like shape", "Nothing"],
    instruction: "Ask for a bicycle. Then ask for a starfish of the wrong colour.",
    getSolution: () => ({ text: ABSENT_PHRASE }),
    computeOutcome: ({ data: { objects }, settings }) => {
      const text = settings.text.trim();
      if (!objects || !text || text === PRESENT_PHRASE) return undefined;
      return {
        answerIndex: /\bbicycle\b/i.test(text) ? Number(objects.length === 0) : undefined,
        messages: [["Boxes that fit “{text}” well enough: {count}.", { text, count: objects.length }]],
      };
    },
    takeaway:
      "The network compares; it does not know what is there. It refuses a phrase only if every match is weak, so the wrong colour or a similar shape may still get a box. Look before you track.",
  },
};
