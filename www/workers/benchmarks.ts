import { BenchmarkWorker } from "../features/benchmarks/BenchmarkWorker.ts";
import { serveWorker } from "../services/workers/serveWorker.ts";

serveWorker(new BenchmarkWorker());
