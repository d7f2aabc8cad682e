/** Where a key moves to in a list that wraps around, or undefined for any other key. */
export function stepFor(
  key: string,
  index: number,
  length: number,
  axis: 'x' | 'y' = 'y',
): number | undefined {
  if (length === 0) return undefined;
  if (key === (axis === 'y' ? 'ArrowDown' : 'ArrowRight')) return (index + 1) % length;
  if (key === (axis === 'y' ? 'ArrowUp' : 'ArrowLeft')) return (Math.max(index, 0) + length - 1) % length;
  return undefined;
}

/** Enter and the arrows also work an input method's candidates. Some report that by key code alone. */
export function isComposing(event: { nativeEvent: KeyboardEvent }): boolean {
  return event.nativeEvent.isComposing || event.nativeEvent.keyCode === 229;
}
