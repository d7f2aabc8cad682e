import type { Desktop } from '../desktop.ts';
import type { HandlersOf } from '../ipc.ts';

export function mcpHandlers({ savedServers, workspace, outbox }: Desktop): HandlersOf<'mcp'> {
  return {
    'mcp.save'({ server, secrets, keyStorage }) {
      savedServers.save(server, secrets, keyStorage);
      // Started at once, so that a mistake shows while the user is still there.
      if (workspace.selected) workspace.project(workspace.selected.projectId).mcp.restart(server.name);
      outbox.stateChanged();
    },
    'mcp.delete'({ name }) {
      savedServers.delete(name);
      outbox.stateChanged();
    },
    'mcp.decide': ({ projectId, key, allow }) => workspace.project(projectId).mcp.decide(key, allow),
    'mcp.restart': ({ projectId, name }) => workspace.project(projectId).mcp.restart(name),
  };
}
