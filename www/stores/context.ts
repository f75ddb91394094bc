import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { AppStores } from "./appStores.ts";
import type { SequenceStore } from "./sequence/SequenceStore.ts";

export const StoresContext = createContext<AppStores | undefined>(undefined);
export const SequenceContext = createContext<SequenceStore | undefined>(undefined);

export function useStores(): AppStores {
  const stores = useContext(StoresContext);
  if (!stores) throw new Error("useStores() was called outside a StoresContext provider.");
  return stores;
}

/** Returns the open sequence. It does not change while the calling component is mounted. */
export function useSequence(): SequenceStore {
  const sequence = useContext(SequenceContext);
  if (!sequence) throw new Error("useSequence() was called outside a SequenceContext provider.");
  return sequence;
}
