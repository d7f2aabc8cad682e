export type Clock = () => Date;

export const systemClock: Clock = () => new Date();

/** The day on the user's own calendar, as `2027-01-12`. */
export function localDay(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
