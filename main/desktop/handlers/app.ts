import { clipboard, shell } from 'electron';
import { type Desktop, stateOf } from '../desktop.ts';
import type { HandlersOf } from '../ipc.ts';

export function appHandlers(desktop: Desktop): HandlersOf<'app' | 'usage'> {
  return {
    'app.state': () => stateOf(desktop),
    'app.dismissAlert': ({ alertId }) => desktop.outbox.dismiss(alertId),
    'app.openLink': ({ url }) => shell.openExternal(url),
    'app.copy': ({ text }) => clipboard.writeText(text),
    'usage.rows': () => desktop.usage.rows(),
  };
}
