/**
 * Returns a `click` handler that calls `action`, except on the second and later clicks of a double click. It is for a
 * button that the first click may have given another meaning, or have put under the pointer.
 */
export function ignoreRepeatClicks(action: () => unknown): (event: MouseEvent) => void {
  return ({ detail }) => {
    if (detail < 2) action();
  };
}
