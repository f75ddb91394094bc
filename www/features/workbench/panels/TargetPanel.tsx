import type { ComponentType, VNode } from "preact";
import { findStartKeyframe, getTargetColour } from "../../../model/target.ts";
import { useSequence } from "../../../stores/context.ts";
import { Icon } from "../../../ui/components/Icon.tsx";
import { IconButton } from "../../../ui/components/IconButton.tsx";
import { Panel } from "../../../ui/components/Panel.tsx";
import { t } from "../../../ui/i18n/index.ts";
import { BandRanking } from "./BandRanking.tsx";
import { BoxFields } from "./BoxFields.tsx";
import { Description } from "./Description.tsx";

export function TargetPanel({ DescriptionActions }: { DescriptionActions: ComponentType }): VNode {
  const { busy, targets } = useSequence();
  const aside = (
    <>
      <IconButton
        icon="undo"
        label={t("Undo")}
        testId="undo"
        disabled={busy.value || !targets.canUndo.value}
        onClick={() => targets.undo()}
      />
      <IconButton
        icon="redo"
        label={t("Redo")}
        testId="redo"
        disabled={busy.value || !targets.canRedo.value}
        onClick={() => targets.redo()}
      />
    </>
  );
  return (
    <Panel title={t("Targets")} aside={aside}>
      <TargetChips />
      <fieldset disabled={busy.value} aria-label={t("The chosen target")}>
        <BoxFields />
        <Description Actions={DescriptionActions} />
        <BandRanking />
      </fieldset>
    </Panel>
  );
}

function TargetChips(): VNode {
  const { busy, targets } = useSequence();
  const active = targets.active.value;
  return (
    <div class="chips">
      {targets.all.value.map(({ id }) => (
        <button
          type="button"
          key={id}
          data-testid={`target-${id}`}
          aria-pressed={id === active.id}
          onClick={() => {
            targets.activeId.value = id;
          }}
        >
          <span class="target-dot" style={{ background: getTargetColour(id) }} />
          {t("Target {id}", { id })}
        </button>
      ))}
      <button
        type="button"
        class="quiet"
        data-testid="add-target"
        aria-label={t("Add a target")}
        disabled={busy.value}
        onClick={() => targets.addTarget()}
      >
        <Icon name="plus" /> {t("Add")}
      </button>
      <IconButton
        icon="bin"
        label={t("Remove target {id}", { id: active.id })}
        testId="remove-target"
        disabled={busy.value || (targets.all.value.length === 1 && !findStartKeyframe(active))}
        onClick={() => targets.removeActive()}
      />
    </div>
  );
}
