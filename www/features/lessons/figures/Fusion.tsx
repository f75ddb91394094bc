import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Inspection } from "vlhtrack";
import { packMask } from "../../../model/mask.ts";
import { FrameView } from "../../../ui/frame/FrameView.tsx";
import { MaskLayer, Outline } from "../../../ui/frame/layers.tsx";
import { t } from "../../../ui/i18n/index.ts";
import type { ExperimentResult } from "../experiments/experiment.ts";
import type { FusionData } from "../experiments/withModel.ts";
import { createSquareImage } from "../images.ts";
import { Heatmap } from "./Heatmap.tsx";
import { Player } from "./Player.tsx";
import { RunView } from "./RunView.tsx";
import { Tile } from "./Tile.tsx";

/** With fewer bands the tracker has no signature. */
const MIN_SIGNATURE_BANDS = 6;

export function FusionFigure({ data, clip, settings }: ExperimentResult<FusionData>): VNode {
  const [run] = data.runs;
  const inspection = run?.history.at(-1)?.inspection;
  return (
    <div class="lesson-tiles">
      <Tile span={6} title={t("The frame")} value={t("White square: the crop")}>
        {run && (
          <RunView clip={clip} image={data.image} run={run} label={t("The scene in false colour")}>
            {inspection && <Outline box={inspection.region} kind="draft" />}
          </RunView>
        )}
        <Player displayedFrame={data.frame} frameCount={clip.frameCount} minFrame={2} />
      </Tile>
      {inspection ? (
        <ForwardPassTiles
          inspection={inspection}
          hasSignature={clip.info.bands >= MIN_SIGNATURE_BANDS}
          sentence={settings.text.trim() || data.description}
        />
      ) : (
        <Tile span={6}>
          <p class="hint">{t("The network did not search on this frame.")}</p>
        </Tile>
      )}
    </div>
  );
}

function ForwardPassTiles({
  inspection,
  sentence,
  hasSignature,
}: {
  inspection: Inspection;
  sentence: string;
  hasSignature: boolean;
}): VNode {
  const { crop, pseudoColour, masks } = useMemo(() => {
    const crop = createSquareImage(inspection.crop);
    const region = { x: 0, y: 0, w: crop.width, h: crop.height };
    const masks = inspection.masks.map(({ mask, predictedIou }) => ({
      mask: packMask({ ...mask, region }),
      predictedIou,
    }));
    return { crop, pseudoColour: createSquareImage(inspection.pseudo), masks };
  }, [inspection]);
  const percents = inspection.modulation.map((factor) => 100 * (factor - 1));
  const maxPercent = Math.max(...percents.map(Math.abs)) || 1;
  return (
    <>
      <Tile
        span={3}
        narrowSpan={6}
        title={t("1. The crop")}
        note={
          hasSignature
            ? t(
                "Whatever has the target’s colour but not its spectrum is faded out. The selected bands are blended in if they show the target better.",
              )
            : undefined
        }
      >
        <FrameView hideZoomButtons image={crop} label={t("1. The crop")} />
      </Tile>
      <Tile
        span={3}
        narrowSpan={6}
        title={t("2. The chosen bands")}
        note={t("Their features are added to the crop’s.")}
      >
        <FrameView hideZoomButtons image={pseudoColour} label={t("Pseudo-colour")} />
      </Tile>
      <Tile
        span={3}
        narrowSpan={6}
        title={t("3. The sentence’s factors")}
        note={t("Each channel’s change in percent, from “{sentence}”", { sentence })}
      >
        <Heatmap
          diverging
          values={percents}
          range={[-maxPercent, maxPercent]}
          label={t("3. The sentence’s factors")}
          testId="lesson-factors"
        />
      </Tile>
      <Tile
        span={3}
        narrowSpan={6}
        title={t("4. Attention")}
        note={t("Bright places in the crop attend to the target in the first template.")}
      >
        <Heatmap values={inspection.attention} label={t("4. Attention")} />
      </Tile>
      <Tile
        span={6}
        title={t("5. Three candidate masks")}
        note={t(
          "The network rates each. The tracker weighs that with the signature and the motion, and puts a box around the winner.",
        )}
      >
        <div class="lesson-row">
          {masks.map(({ mask, predictedIou }, index) => (
            <div key={index}>
              <FrameView hideZoomButtons image={crop} label={t("1. The crop")}>
                <MaskLayer mask={mask} colour="#ff3df0" />
              </FrameView>
              <p>{t("Rated {quality}", { quality: predictedIou.toFixed(2) })}</p>
            </div>
          ))}
        </div>
      </Tile>
    </>
  );
}
