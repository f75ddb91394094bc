import { addLessonTrackers } from "../features/lessons/workers/LessonTrackers.ts";
import { serveWorker } from "../services/workers/serveWorker.ts";
import { TrackerWorker } from "../services/workers/TrackerWorker.ts";

serveWorker(addLessonTrackers(new TrackerWorker()));
