import { type TransferHandler, transferHandlers } from "comlink";

/** The fields that the wasm bindings add to an error: its typed cause, and the options of an `AmbiguityError`. */
const PRESERVED_FIELDS = ["detail", "choices"];

/** The format of Comlink's built-in "throw" handler. */
type ThrowHandler = TransferHandler<{ value: unknown }, { isError: boolean; value: object }>;

/**
 * Makes errors thrown in this thread keep `PRESERVED_FIELDS`; Comlink posts only the name, message and stack.
 * The receiving thread needs no change, because Comlink copies every posted field onto the error that it rethrows.
 */
export function preserveErrorFields(): void {
  const builtIn = transferHandlers.get("throw") as ThrowHandler;
  const handler: ThrowHandler = {
    ...builtIn,
    serialize(thrown) {
      const [serialised, transferables] = builtIn.serialize(thrown);
      if (serialised.isError) {
        const fields = Object.entries(thrown.value as Error).filter(([key]) =>
          PRESERVED_FIELDS.includes(key),
        );
        Object.assign(serialised.value, Object.fromEntries(fields));
      }
      return [serialised, transferables];
    },
  };
  transferHandlers.set("throw", handler);
}
