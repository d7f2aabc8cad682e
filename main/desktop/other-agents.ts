// The window's part for Claude Code and Codex: Settings' requests, and saving the turns that their hooks queue.
import { AGENT_IDS, type AgentId } from '../../shared/other-agents.ts';
import { Models } from '../chat/models.ts';
import { type Plan, planConnect, planDisconnect } from '../other-agents/connect/connect.ts';
import { agentStatuses } from '../other-agents/connect/status.ts';
import { readRecord, writeRecord } from '../other-agents/records.ts';
import { saveQueuedTurns, takeWaitingFolders } from '../other-agents/saving.ts';
import { connectionsOf, modelsHost } from './connections.ts';
import type { Desktop } from './desktop.ts';
import type { HandlersOf } from './ipc.ts';

const POLL_MS = 2_000;

export function agentHandlers(desktop: Desktop): HandlersOf<'agents'> {
  const { settings, root } = desktop;
  function plan({ agent, connect }: { agent: AgentId; connect: boolean }): Promise<Plan> {
    if (!connect) return planDisconnect(agent, desktop);
    const { chat, extractor } = connectionsOf(desktop);
    const connection = { 'chat-model': chat, 'other-model': extractor, rules: undefined }[
      settings.current.extractor
    ];
    return planConnect(agent, desktop, { connection, saveMode: settings.current.saveMode });
  }
  return {
    'agents.status': () => agentStatuses(root),
    'agents.preview': async (request) => (await plan(request)).change,
    async 'agents.apply'(request) {
      await (await plan(request)).apply();
      if (request.connect) settings.change({ memory: true });
    },
  };
}

/** A hook has no key for the model that saves, so it leaves word of its turn, and the open app sends it. */
export function serveOtherAgents(desktop: Desktop): void {
  const { settings, outbox, root } = desktop;
  // A folder that cannot be read is the hooks' problem too, and they report it in Settings.
  setInterval(() => saveWaitingTurns(desktop).catch(() => undefined), POLL_MS).unref();
  settings.onChange(({ saveMode }, before) => {
    for (const agent of saveMode === before.saveMode ? [] : AGENT_IDS) {
      readRecord(root, agent)
        .then((record) => record && writeRecord(root, agent, { ...record, saveMode }))
        .catch(outbox.alertError);
    }
  });
}

async function saveWaitingTurns(desktop: Desktop): Promise<void> {
  const { settings, root, outbox, workspace } = desktop;
  if (!settings.current.memory) return;
  for (const folder of takeWaitingFolders(root)) {
    const models = new Models(modelsHost(desktop, folder));
    await saveQueuedTurns(folder, root, (provider) => models.completer(provider));
    // The window watches facts on disk, but not proposals.
    for (const { saved } of workspace.projects()) outbox.projectChanged('memory-changed', saved.id);
  }
}
