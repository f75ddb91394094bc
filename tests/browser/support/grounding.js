/** The size of the simulated scene of the "From words" example and of lesson 9. */
export const WORDS_SCENE_SIZE = [384, 216];

/** That scene's ground truth, by frame number. */
export const STARFISH_BOXES = { 1: [225, 102, 41, 42], 20: [197, 159, 40, 41] };

/** The striped triangle on its frame 1. */
export const KITE_BOX = [91, 106, 51, 47];

/** Returns the box that `outline` draws on a frame of `width` × `height`, in cube pixels. */
export async function readOutline(outline, [width, height]) {
  const percentages = await outline.evaluate(({ style }) => [
    style.left,
    style.top,
    style.width,
    style.height,
  ]);
  return percentages.map(
    (percentage, index) => (Number.parseFloat(percentage) / 100) * (index % 2 ? height : width),
  );
}
