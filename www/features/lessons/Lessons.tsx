import type { ComponentType, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useStores } from "../../stores/context.ts";
import { LessonStoreContext } from "./context.ts";
import type { TopicLesson } from "./course/lesson.ts";
import type { Topic } from "./experiments/index.ts";
import { LessonMemory } from "./LessonMemory.ts";
import { LessonStore } from "./LessonStore.ts";
import { LessonPage } from "./views/LessonPage.tsx";
import { LessonTabs } from "./views/LessonTabs.tsx";

/** Returns the lessons page. Call it once. `onModelUsed` is called when a lesson that runs the model has a result. */
export function createLessonsPage(onModelUsed: () => void): ComponentType {
  const memory = new LessonMemory();
  return () => <Lessons memory={memory} onModelUsed={onModelUsed} />;
}

function Lessons({ memory, onModelUsed }: { memory: LessonMemory; onModelUsed: () => void }): VNode | null {
  const stores = useStores();
  const [store, setStore] = useState<LessonStore>();
  useLayoutEffect(() => {
    const newStore = new LessonStore(stores, memory);
    setStore(newStore);
    return () => newStore.dispose();
  }, [stores, memory]);
  if (!store) return null;
  return (
    <LessonStoreContext.Provider value={store}>
      <div class="lessons">
        <LessonTabs />
        <LessonPage lesson={store.state.value.lesson as TopicLesson<Topic>} onModelUsed={onModelUsed} />
      </div>
    </LessonStoreContext.Provider>
  );
}
