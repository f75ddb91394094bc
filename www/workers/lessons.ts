import { ExperimentWorker } from "../features/lessons/workers/ExperimentWorker.ts";
import { serveWorker } from "../services/workers/serveWorker.ts";

serveWorker(new ExperimentWorker());
