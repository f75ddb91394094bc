import type { ComponentType, VNode } from "preact";
import { useStores } from "../stores/context.ts";
import type { Route } from "../stores/router.ts";
import { FileInputs } from "../ui/components/FileInputs.tsx";
import { findProjectFile, toPickedFiles } from "../ui/fileInput.ts";

interface Props {
  header: VNode;
  pages: Record<Route, ComponentType>;
}

export function App({ header, pages }: Props): VNode {
  const { router, workspace, settings } = useStores();
  const Page = pages[router.route.value];
  const openFiles = (files: File[]): void => {
    const project = findProjectFile(files);
    if (project) workspace.openProject(project);
    else workspace.openFiles(toPickedFiles(files));
  };
  return (
    <div class="app" data-route={router.route.value}>
      <FileInputs
        onFiles={openFiles}
        onProject={(file) => workspace.openProject(file)}
        onWeights={(file) => settings.selectWeights(file)}
      >
        {header}
        <Page />
      </FileInputs>
    </div>
  );
}
