/** Runs calls one at a time, because a bundle's object cannot be used while one of its async methods is pending. */
export class CallQueue {
  #lastCall: Promise<unknown> = Promise.resolve();

  /** Runs `call` once all earlier calls have settled. */
  enqueue<T>(call: () => T | Promise<T>): Promise<T> {
    const result = this.#lastCall.then(call);
    this.#lastCall = result.catch(() => undefined);
    return result;
  }
}
