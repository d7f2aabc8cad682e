import { clipboard, shell } from 'electron';
import { type Desktop, stateOf } from '../desktop.ts';
import type { HandlersOf } from '../ipc.ts';
import { projectName } from '../workspace/project-names.ts';

export function appHandlers(desktop: Desktop): HandlersOf<'app' | 'usage'> {
  return {
    'app.state': () => stateOf(desktop),
    'app.dismissAlert': ({ alertId }) => desktop.outbox.dismiss(alertId),
    'app.openLink': ({ url }) => shell.openExternal(url),
    'app.copy': ({ text }) => clipboard.writeText(text),
    'app.showsChat': ({ shown }) => desktop.attention.viewChanged({ onChatPage: shown }),
    async 'usage.rows'() {
      const rows = await desktop.usage.rows();
      const folders = [...new Set(rows.flatMap(({ folder }) => folder ?? []))];
      return rows.map((row) => (row.folder ? { ...row, project: projectName(row.folder, folders) } : row));
    },
  };
}
