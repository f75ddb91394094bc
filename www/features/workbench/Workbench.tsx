import type { ComponentChildren, ComponentType, VNode } from "preact";
import { useCallback } from "preact/hooks";
import type { PickedFiles } from "../../model/source.ts";
import { isAmbiguity } from "../../services/workers/protocol.ts";
import { SequenceContext, useStores } from "../../stores/context.ts";
import { DropZone } from "../../ui/components/DropZone.tsx";
import { createLazyComponent } from "../../ui/components/lazy.tsx";
import { t } from "../../ui/i18n/index.ts";
import { AmbiguityPrompt } from "./AmbiguityPrompt.tsx";
import { Notices } from "./Notices.tsx";
import { OpenButtons } from "./OpenButtons.tsx";
import { ResultsPanel } from "./panels/ResultsPanel.tsx";
import { SequencePanel } from "./panels/SequencePanel.tsx";
import { TargetPanel } from "./panels/TargetPanel.tsx";
import { TrackPanel } from "./panels/TrackPanel.tsx";
import { StatusBar } from "./StatusBar.tsx";
import { Viewer } from "./viewer/Viewer.tsx";
import { Welcome } from "./Welcome.tsx";

const SpectrumPlot = createLazyComponent(
  async () => (await import("./viewer/SpectrumPlot.tsx")).SpectrumPlot,
);

/** Components of other features. They are rendered only while a sequence is open, and may call `useSequence`. */
interface Props {
  /** Rendered under the description field. */
  DescriptionActions: ComponentType;
  /** Rendered in the results panel once there are results. */
  MoreExports: ComponentType;
}

export function Workbench({ DescriptionActions, MoreExports }: Props): VNode {
  const { workspace, viewOptions } = useStores();
  const selection = workspace.selection.value;
  const hasSidebar = Boolean(selection) || workspace.opening.value;
  const openFiles = useCallback((files: Promise<PickedFiles>) => workspace.openFiles(files), [workspace]);
  const openProject = useCallback((file: File) => workspace.openProject(file), [workspace]);
  return (
    <main class="workbench" data-open={hasSidebar}>
      <div class="centre">
        {!workspace.sequence.value && <NoSequence />}
        <WithSequence>
          <Viewer />
          {viewOptions.spectraVisible.value && <SpectrumPlot />}
        </WithSequence>
        <StatusBar />
        <Notices />
      </div>
      {hasSidebar && (
        <div class="side">
          {selection && <SequencePanel selection={selection} />}
          <WithSequence>
            <TargetPanel DescriptionActions={DescriptionActions} />
            <TrackPanel />
            <ResultsPanel MoreExports={MoreExports} />
          </WithSequence>
        </div>
      )}
      <DropZone onFiles={openFiles} onProject={openProject} />
    </main>
  );
}

/** Renders `children` while a sequence is open, and remounts them for each sequence. */
function WithSequence({ children }: { children: ComponentChildren }): VNode | null {
  const sequence = useStores().workspace.sequence.value;
  if (!sequence) return null;
  return (
    <SequenceContext.Provider key={sequence} value={sequence}>
      {children}
    </SequenceContext.Provider>
  );
}

/** Takes the viewer's position while no sequence is open. */
function NoSequence(): VNode {
  const { selection, opening, openError } = useStores().workspace;
  const [source, error] = [selection.value?.source, openError.value];
  if (source?.kind === "files" && isAmbiguity(error))
    return <AmbiguityPrompt ambiguity={error} source={source} />;
  if (!opening.value && !source) return <Welcome />;
  return (
    <section class="question">
      {opening.value ? (
        <progress aria-label={t("Opening the sequence…")} />
      ) : (
        <>
          <h2>{t("This sequence did not open")}</h2>
          <p class="lead">{t("The cause is below. Change how the files are read, or open others.")}</p>
          <OpenButtons primary />
        </>
      )}
    </section>
  );
}
