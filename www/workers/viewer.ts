import { serveWorker } from "../services/workers/serveWorker.ts";
import { ViewerWorker } from "../services/workers/ViewerWorker.ts";

serveWorker(new ViewerWorker());
