import { FRAMES_PER_PAGE, type FrameResult, type Results } from "../../../model/results.ts";

interface TimelineOptions {
  frameCount: number;
  /** The colour of the confidence lane. */
  colour: string;
  hasIouLane: boolean;
}

const BACKGROUND_COLOUR = "#232a37";
const IOU_COLOUR = "#56b4e9";
const SKIPPED_COLOUR = "#a0aabb";
const LOST_COLOUR = "#ffa49c";
/** Keeps a value of 0 visible, as a fraction of the lane's height. */
const MIN_BAR_HEIGHT = 0.06;

/** Stripes distinguish lost frames from low confidence without relying on colour. */
function createStripePattern(context: CanvasRenderingContext2D): CanvasPattern | string {
  const side = Math.round(6 * devicePixelRatio);
  const tile = new OffscreenCanvas(side, side).getContext("2d");
  if (!tile) return LOST_COLOUR;
  tile.fillStyle = LOST_COLOUR;
  for (let y = 0; y < side; y++)
    for (let x = 0; x < side / 3; x++) tile.fillRect((x + side - y) % side, y, 1, 1);
  return context.createPattern(tile.canvas, "repeat") ?? LOST_COLOUR;
}

/** Returns the height of the bar for the minimum of `values`, or 0 if there are none. */
function computeBarHeight(values: number[]): number {
  return values.length > 0 ? Math.max(MIN_BAR_HEIGHT, Math.min(...values, 1)) : 0;
}

/** Draws results on a canvas in columns of one frame, or of one pixel if frames are narrower than that. */
export class TimelineRenderer {
  readonly #context: CanvasRenderingContext2D;
  readonly #options: TimelineOptions;
  readonly #columnCount: number;
  readonly #lostPattern: CanvasPattern | string;
  #renderedResults?: Results;

  constructor(context: CanvasRenderingContext2D, options: TimelineOptions) {
    this.#context = context;
    this.#options = options;
    this.#columnCount = Math.min(options.frameCount, context.canvas.width);
    this.#lostPattern = createStripePattern(context);
  }

  /** Redraws only the columns whose results differ from those of the previous call. */
  render(results: Results): void {
    const [{ frameCount }, previous] = [this.#options, this.#renderedResults];
    const dirtyColumns = new Set<number>();
    for (let page = 0; page * FRAMES_PER_PAGE < frameCount; page++) {
      if (previous && previous.pages[page] === results.pages[page]) continue;
      const end = Math.min(frameCount, (page + 1) * FRAMES_PER_PAGE);
      for (let index = page * FRAMES_PER_PAGE; index < end; index++)
        if (!previous || previous.at(index + 1) !== results.at(index + 1))
          dirtyColumns.add(Math.floor((index * this.#columnCount) / frameCount));
    }
    for (const column of dirtyColumns) this.#renderColumn(column, results);
    this.#renderedResults = results;
  }

  /** A column shows the worst of its frames, so that a single bad frame is never hidden. */
  #renderColumn(column: number, results: Results): void {
    const context = this.#context;
    const { frameCount, colour, hasIouLane } = this.#options;
    const { width, height } = context.canvas;
    const getRange = (total: number): [start: number, end: number] => [
      Math.ceil((column * total) / this.#columnCount),
      Math.ceil(((column + 1) * total) / this.#columnCount),
    ];
    const [[left, right], [start, end]] = [getRange(width), getRange(frameCount)];
    const columnResults: FrameResult[] = Array.from(
      { length: end - start },
      (_, offset) => results.at(start + offset + 1) ?? [],
    ).flat();
    const fillBar = (top: number, laneHeight: number, style: CanvasPattern | string, fraction = 1): void => {
      context.fillStyle = style;
      context.fillRect(left, top + laneHeight * (1 - fraction), right - left, laneHeight * fraction);
    };

    const confidenceHeight = hasIouLane ? Math.round(height * 0.55) : height;
    fillBar(0, confidenceHeight, BACKGROUND_COLOUR);
    if (columnResults.some(({ lost }) => lost)) fillBar(0, confidenceHeight, this.#lostPattern);
    else if (columnResults.some(({ kind }) => kind === "skipped"))
      fillBar(confidenceHeight * 0.4, confidenceHeight * 0.2, SKIPPED_COLOUR);
    else {
      const confidences = columnResults.map(({ confidence }) => confidence ?? 1);
      fillBar(0, confidenceHeight, colour, computeBarHeight(confidences));
    }
    if (!hasIouLane) return;
    const iouTop = confidenceHeight + Math.round(2 * devicePixelRatio);
    const ious = columnResults.flatMap(({ iou }) => iou ?? []);
    fillBar(iouTop, height - iouTop, BACKGROUND_COLOUR);
    fillBar(iouTop, height - iouTop, IOU_COLOUR, computeBarHeight(ious));
  }
}
