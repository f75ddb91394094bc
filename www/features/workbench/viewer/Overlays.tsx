import type { VNode } from "preact";
import type { Rect } from "vlhtrack";
import { getTargetColour, type Target } from "../../../model/target.ts";
import { useSequence, useStores } from "../../../stores/context.ts";
import type { OverlayName } from "../../../stores/viewOptions.ts";
import { CandidateOutlines, MaskLayer, Outline, Trail } from "../../../ui/frame/layers.tsx";
import { type Phrase, t } from "../../../ui/i18n/index.ts";

const MAX_TRAIL_FRAMES = 50;

const OVERLAY_LABELS: Record<OverlayName, Phrase> = {
  box: "Box",
  mask: "Mask",
  trail: "Trail",
  truth: "Ground truth",
};

export function Overlays({ frame }: { frame: number }): VNode {
  const { overlays, spectraVisible } = useStores().viewOptions;
  const { groundTruth, targets, spectra, search } = useSequence();
  const groundTruthBox = groundTruth[frame - 1];
  const searchState = search.state.value;
  const probe = spectraVisible.value && spectra.probe.value;
  const pinned = spectraVisible.value && spectra.pinned.value;
  return (
    <>
      {groundTruthBox && overlays.truth.value && (
        <Outline kind="truth" testId="truth-overlay" box={groundTruthBox} />
      )}
      {targets.all.value.map((target) => (
        <TargetLayers key={target.id} target={target} frame={frame} />
      ))}
      {searchState?.kind === "found" && searchState.frame === frame && (
        <CandidateOutlines boxes={searchState.candidates} />
      )}
      {pinned && pinned.frame === frame && "pixel" in pinned.origin && (
        <Outline
          kind="draft"
          testId="pin-overlay"
          box={{ ...pinned.origin.pixel, w: 1, h: 1 }}
          tag={t("Pinned")}
        />
      )}
      {probe && <Outline kind="draft" box={{ ...probe, w: 1, h: 1 }} />}
    </>
  );
}

/** Returns a target's boxes on `frame` and on the frames tracked before it, back to the last lost frame. */
function getTrailBoxes({ results }: Target, frame: number): Rect[] {
  const direction = results.at(frame)?.run?.direction ?? 1;
  const history = Array.from({ length: MAX_TRAIL_FRAMES }, (_, age) => results.at(frame - direction * age));
  const gapIndex = history.findIndex((result) => !result || result.lost);
  return history.slice(0, gapIndex < 0 ? undefined : gapIndex).flatMap((result) => result?.box ?? []);
}

function TargetLayers({ target, frame }: { target: Target; frame: number }): VNode | null {
  const { overlays } = useStores().viewOptions;
  const { targets } = useSequence();
  const result = target.results.at(frame);
  if (!result) return null;
  const colour = getTargetColour(target.id);
  const trail = overlays.trail.value ? getTrailBoxes(target, frame) : [];
  return (
    <>
      {result.mask && overlays.mask.value && <MaskLayer mask={result.mask} colour={colour} />}
      {trail.length > 1 && <Trail boxes={trail} colour={colour} />}
      {overlays.box.value && (
        <Outline
          testId={target === targets.active.value ? "box-overlay" : "other-overlay"}
          box={result.box}
          colour={colour}
          lost={result.lost || result.kind === "skipped"}
          tag={targets.all.value.length > 1 ? String(target.id) : undefined}
        />
      )}
    </>
  );
}

export function OverlayToggles({ hasGroundTruth }: { hasGroundTruth: boolean }): VNode {
  const { overlays } = useStores().viewOptions;
  const names = (Object.keys(overlays) as OverlayName[]).filter((name) => hasGroundTruth || name !== "truth");
  return (
    <fieldset class="toggles" aria-label={t("Overlays")}>
      {names.map((name) => (
        <label>
          <input
            type="checkbox"
            checked={overlays[name].value}
            onChange={(event) => {
              overlays[name].value = event.currentTarget.checked;
            }}
          />
          <span class={`swatch ${name}`} /> {t(OVERLAY_LABELS[name])}
        </label>
      ))}
    </fieldset>
  );
}
