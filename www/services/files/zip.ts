// This entry point has no inline worker and no wasm codec, which the Content Security Policy would block.
import { Uint8ArrayReader, ZipWriter as ZipStreamWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { BlobWriter } from "./blobWriter.ts";

/** Streams an uncompressed ZIP archive into a `Blob`. It uses ZIP64 only if the entry count or size requires it. */
export class ZipWriter {
  readonly #output = new BlobWriter();
  readonly #writer = new ZipStreamWriter(
    new WritableStream({ write: (bytes) => this.#output.append(bytes) }),
    {
      level: 0,
      useWebWorkers: false,
      extendedTimestamp: false,
    },
  );

  /** Rejects if the archive already has an entry at `path`. */
  async add(path: string, contents: Uint8Array): Promise<void> {
    await this.#writer.add(path, new Uint8ArrayReader(contents));
  }

  async finish(): Promise<Blob> {
    await this.#writer.close();
    return this.#output.flush("application/zip");
  }
}
