import { type ComponentChildren, createContext, type VNode } from "preact";
import { useCallback, useContext, useRef } from "preact/hooks";
import { createFileChangeHandler } from "../fileInput.ts";

export type FileInputKind = "directory" | "files" | "project" | "weights";

const FileDialogContext = createContext<(kind: FileInputKind) => void>(() => {
  throw new Error("A file dialog can be opened only inside <FileInputs>.");
});

/** Returns a function that opens the file dialog of one of the inputs of the enclosing `FileInputs`. */
export function useFileDialog(): (kind: FileInputKind) => void {
  return useContext(FileDialogContext);
}

interface Props {
  /** Called for the `directory` and `files` inputs. */
  onFiles: (files: File[]) => void;
  onProject: (file: File) => void;
  onWeights: (file: File) => void;
  children: ComponentChildren;
}

/** Renders `children`, then hidden file inputs, which stay mounted while the buttons that open them do not. */
export function FileInputs({ onFiles, onProject, onWeights, children }: Props): VNode {
  const inputs = useRef<Partial<Record<FileInputKind, HTMLInputElement | null>>>({}).current;
  const openFileDialog = useCallback((kind: FileInputKind) => inputs[kind]?.click(), [inputs]);
  const createRefCallback = (kind: FileInputKind) => (input: HTMLInputElement | null) => {
    inputs[kind] = input;
  };
  return (
    <FileDialogContext.Provider value={openFileDialog}>
      {children}
      <div hidden>
        <input
          ref={createRefCallback("directory")}
          type="file"
          data-testid="open-folder"
          onChange={createFileChangeHandler(onFiles)}
          {...{ webkitdirectory: true }}
        />
        <input
          ref={createRefCallback("files")}
          type="file"
          data-testid="open-files"
          onChange={createFileChangeHandler(onFiles)}
          multiple
        />
        <input
          ref={createRefCallback("project")}
          type="file"
          data-testid="open-project"
          onChange={createFileChangeHandler(([file]) => onProject(file))}
          accept=".json"
        />
        <input
          ref={createRefCallback("weights")}
          type="file"
          data-testid="open-weights"
          onChange={createFileChangeHandler(([file]) => onWeights(file))}
          accept=".safetensors"
        />
      </div>
    </FileDialogContext.Provider>
  );
}
