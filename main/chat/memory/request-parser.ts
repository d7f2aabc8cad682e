import { loadRequestParser } from '../../memory/open.ts';

/** Loaded with the chat's code, which needs it without waiting. Commands such as `tacit list` never load it. */
export const { isOnlyRequest, parseIntent, takesBack } = await loadRequestParser();
