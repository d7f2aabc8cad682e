import { existsSync } from 'node:fs';
import { messageOf } from '../../../shared/errors.ts';
import { AGENT_IDS, AGENT_NAMES, type AgentId, type AgentStatus } from '../../../shared/other-agents.ts';
import {
  type AgentRecord,
  lastHeardAt,
  readProblem,
  readRecord,
  recordFile,
  type SavingChoice,
} from '../records.ts';
import { AGENTS } from './agents.ts';
import { hooks } from './entries.ts';
import { treeOf } from './json-edits.ts';
import { withSettings } from './settings-file.ts';

export function describeSaving({ model, saveMode }: SavingChoice): string {
  if (saveMode === 'when-told') return 'Only what you ask to have remembered is saved.';
  return model
    ? `Each turn goes to ${model.provider}, which picks out the facts.`
    : 'No model was chosen for saving, so the on-device rules pick out the facts.';
}

/** Why the agent would not run Tacit's hooks, if there is a reason. */
async function obstacleIn({ program, hooks: { path } }: AgentRecord): Promise<string | undefined> {
  const gone = program.find((file) => !existsSync(file));
  if (gone) return `Its hooks run ${gone}, which is gone. Connect it again.`;
  return withSettings(path, (text) => {
    if (!text?.trim() || hooks.read(text).length === 0)
      return "Tacit's hooks are gone from its settings. Connect it again.";
    const isOff = treeOf(text).children?.some(
      ({ children: [key, value] = [] }) => key?.value === 'disableAllHooks' && value?.value,
    );
    return isOff ? 'Its settings have disableAllHooks on. Turn that off.' : undefined;
  }).catch(messageOf);
}

async function statusOf(agent: AgentId, root: string): Promise<AgentStatus> {
  const file = recordFile(root, agent);
  const problemIn = (path: string, reason?: string): AgentStatus['problems'] =>
    reason ? [{ file: path, reason: `${AGENT_NAMES[agent]}: ${reason}` }] : [];
  const record = await readRecord(root, agent).catch(() => undefined);
  const problem = await readProblem(root, agent);
  const failures = problemIn(
    file,
    problem && `${problem.message} (${new Date(problem.at ?? 0).toLocaleString()})`,
  );
  if (!record) {
    const damage = existsSync(file)
      ? 'The record of its connection cannot be read. Connect it again.'
      : undefined;
    return { agent, connected: false, problems: [...problemIn(file, damage), ...failures] };
  }
  const heardAt = lastHeardAt(root, agent);
  return {
    agent,
    connected: true,
    saving: describeSaving(record),
    lastHeardAt: heardAt,
    nextStep: heardAt ? undefined : AGENTS[agent].nextStep,
    problems: [...problemIn(record.hooks.path, await obstacleIn(record)), ...failures],
  };
}

/** Reads no settings of an agent that is not connected. */
export function agentStatuses(root: string): Promise<AgentStatus[]> {
  return Promise.all(AGENT_IDS.map((agent) => statusOf(agent, root)));
}
