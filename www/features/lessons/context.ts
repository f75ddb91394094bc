import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { LessonStore } from "./LessonStore.ts";

export const LessonStoreContext = createContext<LessonStore | undefined>(undefined);

export function useLessonStore(): LessonStore {
  const store = useContext(LessonStoreContext);
  if (!store) throw new Error("useLessonStore() must be called under <Lessons>");
  return store;
}
