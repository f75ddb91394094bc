import type { VNode } from "preact";
import type { FoundObject } from "vlhtrack";
import { FrameView } from "../../../ui/frame/FrameView.tsx";
import { CandidateOutlines } from "../../../ui/frame/layers.tsx";
import { t } from "../../../ui/i18n/index.ts";
import type { ExperimentResult } from "../experiments/experiment.ts";
import type { GroundingData } from "../experiments/grounding.ts";
import { GroundingPrompt } from "../views/GroundingPrompt.tsx";
import { Tile } from "./Tile.tsx";

/** The detector resizes a frame to a square of this many patches a side. */
const GRID_SIZE = 24;

const GRID_PATH = Array.from(
  { length: GRID_SIZE - 1 },
  (_, index) => `M${index + 1} 0v${GRID_SIZE}M0 ${index + 1}h${GRID_SIZE}`,
).join("");

export function GroundingFigure({ data, settings }: ExperimentResult<GroundingData>): VNode {
  const { image, objects, needsDownload } = data;
  const text = settings.text.trim();
  return (
    <div class="lesson-tiles">
      <Tile span={8} title={t("False colour")} value={t("Grid: the 576 patches")}>
        <FrameView hideZoomButtons image={image} label={t("The scene in false colour")} testId="lesson-frame">
          <svg
            class="lesson-grid"
            viewBox={`0 0 ${GRID_SIZE} ${GRID_SIZE}`}
            preserveAspectRatio="none"
            aria-hidden="true"
          >
            <path d={GRID_PATH} />
          </svg>
          <CandidateOutlines boxes={objects?.map(({ box }) => box) ?? []} />
        </FrameView>
      </Tile>
      <Tile span={4} title={t("The ranking")} note={text ? `“${text}”` : undefined} testId="lesson-matches">
        {needsDownload && <GroundingPrompt />}
        {!needsDownload && !objects && <p class="hint">{t("Searching…")}</p>}
        {objects && text && <MatchList objects={objects} />}
      </Tile>
    </div>
  );
}

function MatchList({ objects }: { objects: FoundObject[] }): VNode {
  const bestScore = objects[0]?.score;
  if (bestScore === undefined) return <p>{t("No box fits well enough.")}</p>;
  return (
    <>
      <ol class="lesson-matches">
        {objects.map(({ score }, index) => (
          <li>
            <b>{index + 1}</b>
            <i style={{ "--fraction": score / bestScore || 0 }} />
            <span>{score.toFixed(3)}</span>
          </li>
        ))}
      </ol>
      <p class="hint">{t("A score only orders the boxes. It is not a probability.")}</p>
    </>
  );
}
