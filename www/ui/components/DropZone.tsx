import { useSignal } from "@preact/signals";
import { type FileWithPath, fromEvent } from "file-selector";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { PickedFiles } from "../../model/source.ts";
import { findProjectFile } from "../fileInput.ts";
import { t } from "../i18n/index.ts";

async function readDroppedFiles(event: DragEvent): Promise<PickedFiles> {
  const files = (await fromEvent(event)).filter((item): item is FileWithPath => item instanceof File);
  return { files, paths: files.map((file) => (file.relativePath ?? file.name).replace(/^\.?\//, "")) };
}

interface Props {
  onFiles: (picked: Promise<PickedFiles>) => void;
  onProject?: (file: File) => void;
}

/** Accepts files and directories that are dropped anywhere in the window. */
export function DropZone({ onFiles, onProject }: Props): VNode | null {
  const dragging = useSignal(false);
  useEffect(() => {
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      dragging.value = event.type === "dragover";
      if (event.type !== "drop") return;
      const project = findProjectFile([...event.dataTransfer.files]);
      if (project && onProject) onProject(project);
      else onFiles(readDroppedFiles(event));
    };
    const listeners = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { signal: listeners.signal });
    }
    return () => listeners.abort();
  }, [dragging, onFiles, onProject]);
  return dragging.value ? <div class="drop-zone">{t("Drop to open. Nothing is uploaded.")}</div> : null;
}
