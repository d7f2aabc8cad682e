/** From the least that the agent may do unasked to the most. Apart from the settings, whose schemas take time to load. */
export const APPROVAL_MODES = ['read-only', 'ask', 'accept-edits', 'auto'] as const;
