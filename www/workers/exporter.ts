import { ExportWorker } from "../features/exports/ExportWorker.ts";
import { serveWorker } from "../services/workers/serveWorker.ts";

serveWorker(new ExportWorker());
