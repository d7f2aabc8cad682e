// Apart from ipc.ts, so that the preload does not bundle the schemas.
export const REQUEST_CHANNEL = 'tacit:request';
export const EVENT_CHANNEL = 'tacit:event';
