// The entry point of `WorkerEngine`'s worker. It has no top-level await, which Vite's worker format lacks.
import { EngineServer } from "./engineServer.ts";
import { exposeApi } from "./exposeApi.ts";

exposeApi(new EngineServer());
