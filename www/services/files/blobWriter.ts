type Bytes = Uint8Array<ArrayBuffer>;

const MAX_BUFFERED_BYTES = 8e6;

/** Accumulates a file in a `Blob`, which the browser can move from memory to disk. */
export class BlobWriter {
  #blob = new Blob();
  #bufferedChunks: Bytes[] = [];
  #bufferedByteCount = 0;

  /** `bytes` is not copied until the next flush, so the caller must not modify it. */
  append(bytes: Bytes): void {
    this.#bufferedChunks.push(bytes);
    this.#bufferedByteCount += bytes.length;
    if (this.#bufferedByteCount > MAX_BUFFERED_BYTES) this.flush();
  }

  /** Overwrites or extends the file at `offset`. Any gap is filled with zeros. */
  writeAt(offset: number, bytes: Bytes): void {
    const blob = this.flush();
    const padding = new Uint8Array(Math.max(0, offset - blob.size));
    this.#blob = new Blob([blob.slice(0, offset), padding, bytes, blob.slice(offset + bytes.length)]);
  }

  /** Moves the buffered chunks into the blob, and returns all that has been written. */
  flush(mimeType = ""): Blob {
    this.#blob = new Blob([this.#blob, ...this.#bufferedChunks], { type: mimeType });
    this.#bufferedChunks = [];
    this.#bufferedByteCount = 0;
    return this.#blob;
  }
}
