import type { VNode } from "preact";
import { useStores } from "../../../stores/context.ts";
import type { SequenceStore } from "../../../stores/sequence/SequenceStore.ts";
import type { SourceSelection } from "../../../stores/workspace.ts";
import { Details } from "../../../ui/components/Details.tsx";
import { useFileDialog } from "../../../ui/components/FileInputs.tsx";
import { Icon } from "../../../ui/components/Icon.tsx";
import { IconButton } from "../../../ui/components/IconButton.tsx";
import { Panel } from "../../../ui/components/Panel.tsx";
import { formatDimensions } from "../../../ui/format.ts";
import { t } from "../../../ui/i18n/index.ts";
import { formatSensorName } from "../../../ui/sensors.ts";
import { BandTable } from "./BandTable.tsx";
import { ReadOptionsForm } from "./ReadOptionsForm.tsx";

export function SequencePanel({
  selection: { source, sequenceNames },
}: {
  selection: SourceSelection;
}): VNode {
  const { workspace } = useStores();
  const openFileDialog = useFileDialog();
  const sequence = workspace.sequence.value;
  const hasOpenError = Boolean(workspace.openError.value);
  const aside = (
    <>
      <button type="button" class="quiet" onClick={() => openFileDialog("directory")}>
        <Icon name="folder" /> {t("Folder")}
      </button>
      <button type="button" class="quiet" onClick={() => openFileDialog("files")}>
        {t("Files")}
      </button>
      <IconButton
        icon="close"
        label={t("Close the sequence")}
        testId="close"
        onClick={() => workspace.closeSequence()}
      />
    </>
  );
  return (
    <Panel title={t("Sequence")} aside={aside}>
      {source.kind === "files" && sequenceNames.length > 1 ? (
        <select
          aria-label={t("One of {count} sequences", { count: sequenceNames.length })}
          data-testid="sequence"
          value={source.index}
          onChange={(event) => workspace.selectSequence(Number(event.currentTarget.value))}
        >
          {sequenceNames.map((name, index) => (
            <option value={index}>{name}</option>
          ))}
        </select>
      ) : (
        <p class="sequence-name">
          <strong data-testid="sequence-name">{sequenceNames[0]}</strong>
          {source.kind === "scene" && <span class="badge">{t("Simulated")}</span>}
        </p>
      )}
      {sequence && <SequenceSummary sequence={sequence} />}
      {sequence && (
        <Details summary={t("Band order")} testId="band-order">
          <BandTable sequence={sequence} />
        </Details>
      )}
      {source.kind === "files" && (
        <Details
          summary={t("How the files are read")}
          testId="reading"
          open={hasOpenError}
          key={hasOpenError}
        >
          <ReadOptionsForm source={source} key={source} />
        </Details>
      )}
    </Panel>
  );
}

function SequenceSummary({ sequence: { info, source } }: { sequence: SequenceStore }): VNode {
  return (
    <>
      <p class="hint">
        <span data-testid="facts">{formatDimensions(info)}</span>
        {info.sensor && ` · ${formatSensorName(info.sensor)}`}
        {source.kind === "files" && ` · ${info.format}`}
      </p>
      {info.inferred.length > 0 && (
        <p class="hint" data-testid="inferred">
          <strong>{t("Inferred:")}</strong> {info.inferred.join("; ")}.
        </p>
      )}
      {info.warnings.map((warning) => (
        <p class="warning" data-testid="warning">
          <Icon name="warning" /> <span>{warning}</span>
        </p>
      ))}
    </>
  );
}
