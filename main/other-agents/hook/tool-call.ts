import type { HookHandler } from './types.ts';

/** Runs before each command and edit, so it must load little. It never answers `allow`, which would skip the user's approval. */
export const onToolCall: HookHandler = async () => {};
