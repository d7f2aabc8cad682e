export const SIZES = [1_000, 10_000, 100_000];
export const LARGEST_WITH_PEERS = 10_000;
/** A store starts this far short of its size and is filled by the saves, since 100,000 is the limit. */
export const SAVES = 100;
export const STORE_SEED = 1;
