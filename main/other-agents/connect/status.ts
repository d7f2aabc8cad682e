import { existsSync } from 'node:fs';
import { messageOf } from '../../../shared/errors.ts';
import { AGENT_IDS, AGENT_NAMES, type AgentId, type AgentStatus } from '../../../shared/other-agents.ts';
import { type AgentRecord, lastHeardAt, readProblem, readRecord, recordFile } from '../records.ts';
import { AGENTS } from './agents.ts';
import { hooks } from './entries.ts';
import { launchOf } from './launch.ts';
import { withSettings } from './settings-file.ts';

export function describeSaving({ model, saveMode }: AgentRecord): string {
  if (saveMode === 'when-told') return 'Only what you ask to have remembered is saved.';
  return model
    ? `Each turn goes to ${model.provider}, which picks out the facts.`
    : 'No model was chosen for saving, so the on-device rules pick out the facts.';
}

/** What to do if the agent's own settings keep it from running any hook. */
export function switchedOff(agent: AgentId, record: AgentRecord): Promise<string | undefined> {
  const { name, file, isSet } = AGENTS[agent].offSwitch;
  const advice = `No hook runs until you take ${name} out of ${record[file].path}.`;
  return withSettings(record[file].path, (text) => (text && isSet(text) ? advice : undefined));
}

/** Why the agent would not run Tacit's hooks, if there is a reason. */
async function obstacleIn(agent: AgentId, record: AgentRecord): Promise<string | undefined> {
  const gone = record.program.find((file) => !existsSync(file));
  if (gone) return `Its hooks run ${gone}, which is gone. Connect it again.`;
  // Settings that are shared through dotfiles may have come to name another machine's paths.
  const command = JSON.stringify(launchOf(agent, record.program).hookCommand).slice(1, -1);
  const own = await withSettings(record.hooks.path, (text) => (text?.trim() ? hooks.read(text) : []));
  if (JSON.stringify(own).includes(command)) return switchedOff(agent, record);
  return `Tacit's hooks ${own.length > 0 ? 'name another Tacit' : 'are gone from its settings'}. Connect it again.`;
}

async function statusOf(agent: AgentId, root: string): Promise<AgentStatus> {
  const problems: AgentStatus['problems'] = [];
  function note(reason?: string, file = recordFile(root, agent)): void {
    if (reason) problems.push({ file, reason: `${AGENT_NAMES[agent]}: ${reason}` });
  }
  const record = await readRecord(root, agent).catch(() => undefined);
  if (record) note(await obstacleIn(agent, record).catch(messageOf), record.hooks.path);
  else if (existsSync(recordFile(root, agent)))
    note('The record of its connection cannot be read. Connect it again.');
  const problem = await readProblem(root, agent);
  note(problem && `${problem.message} (${new Date(problem.at ?? 0).toLocaleString()})`);
  if (!record) return { agent, connected: false, problems };
  const heardAt = lastHeardAt(root, agent);
  const nextStep = heardAt ? undefined : AGENTS[agent].nextStep;
  return { agent, connected: true, saving: describeSaving(record), lastHeardAt: heardAt, nextStep, problems };
}

/** Reads no settings of an agent that is not connected. */
export function agentStatuses(root: string): Promise<AgentStatus[]> {
  return Promise.all(AGENT_IDS.map((agent) => statusOf(agent, root)));
}
