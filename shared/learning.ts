export interface Evidence {
  day: string;
  /** One sighting as a line, such as "src/cart.ts: `console.log` became `log.info`". */
  text: string;
}

/** A candidate, or an accepted rule. */
export interface Rule {
  key: string;
  text: string;
  /** Promoted by evidence on several days, not by the user. */
  auto: boolean;
  sightings: number;
  /** Days with fresh evidence. */
  days: number;
  evidence: Evidence[];
}

export interface LearningView {
  dir: string;
  candidates: Rule[];
  accepted: Rule[];
  /** Newest first. */
  journal: { day: string; text: string }[];
  /** Candidates that the user has not been shown yet. */
  unseen: number;
}
