import { homedir } from 'node:os';
import { AGENT_NAMES, type AgentId } from '../../../shared/other-agents.ts';
import { memoriesRoot } from '../../memory/open.ts';
import { connectionFromEnv } from '../../model/environment.ts';
import type { Place } from '../../other-agents/connect/agents.ts';
import { type Plan, planConnect, planDisconnect } from '../../other-agents/connect/connect.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { print, printResult } from '../output.ts';

export const here = (): Place => ({
  env: process.env,
  home: homedir(),
  root: memoriesRoot(process.env, homedir()),
});

export async function connect(call: Invocation, agent: AgentId, { dryRun = false }): Promise<number> {
  const plan = await planConnect(agent, here(), { connection: connectionFromEnv(process.env) });
  return carryOut(call, plan, dryRun, `${AGENT_NAMES[agent]} is connected.`);
}

export async function disconnect(call: Invocation, agent: AgentId, { dryRun = false }): Promise<number> {
  const plan = await planDisconnect(agent, here());
  return carryOut(call, plan, dryRun, `${AGENT_NAMES[agent]} is disconnected.`);
}

async function carryOut(
  call: Invocation,
  { change, apply }: Plan,
  dryRun: boolean,
  done: string,
): Promise<number> {
  if (!call.json) print(change.files.map(({ diff }) => diff).join('\n') || 'Its settings need no change.');
  if (!dryRun) await apply();
  printResult(call, { ...change, dryRun }, () =>
    [dryRun ? 'This was a dry run, so nothing was changed. Otherwise:' : done, ...change.notes].join('\n'),
  );
  return EXIT.success;
}
