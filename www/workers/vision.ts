import { VisionWorker } from "../features/llm/VisionWorker.ts";
import { serveWorker } from "../services/workers/serveWorker.ts";

serveWorker(new VisionWorker());
