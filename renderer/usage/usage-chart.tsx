import type { ReactNode } from 'react';
import { formatNumber } from '../ui/format.ts';
import { describeTokens, type Group, type Grouping, tokensOf } from './totals.ts';

const LARGEST_GROUPS = 10;

function Bar({ group: { name, chat, memory }, largest }: { group: Group; largest: number }): ReactNode {
  if (chat.requests + memory.requests === 0) return <div className="bar" title={`${name}: no requests`} />;
  const title = `${name}\nChat: ${describeTokens(tokensOf(chat), chat)}\nMemory: ${describeTokens(tokensOf(memory), memory)}`;
  return (
    <div className="bar" title={title}>
      <span className="series-chat" style={{ flexBasis: `${(tokensOf(chat) / largest) * 100}%` }} />
      <span className="series-memory" style={{ flexBasis: `${(tokensOf(memory) / largest) * 100}%` }} />
      {chat.unreported + memory.unreported > 0 && <span className="series-unreported" />}
    </div>
  );
}

export function UsageChart({ groups, by }: { groups: Group[]; by: Grouping }): ReactNode {
  const largest = Math.max(1, ...groups.map(({ chat, memory }) => tokensOf(chat, memory)));
  const unreported = groups.some(({ chat, memory }) => chat.unreported + memory.unreported > 0);
  return (
    <figure className="chart stack">
      <figcaption className="row small muted">
        <span className="grow">
          {largest > 1 ? `Largest: ${formatNumber(largest)} tokens` : 'No tokens were reported'}
        </span>
        <i className="series-chat" /> Chat
        <i className="series-memory" /> Memory
        {unreported && (
          <>
            <i className="series-unreported" /> Unreported
          </>
        )}
      </figcaption>
      <div role="img" aria-label={`Tokens by ${by}. The table below has the figures.`} className="stack">
        {by === 'day' ? (
          <>
            <div className="day-bars">
              {groups.map((group) => (
                <Bar key={group.name} group={group} largest={largest} />
              ))}
            </div>
            <div className="day-axis small muted">
              <span>{groups[0]?.name}</span>
              <span>{groups.at(-1)?.name}</span>
            </div>
          </>
        ) : (
          groups.slice(0, LARGEST_GROUPS).map((group) => (
            <div key={group.name} className="named-bar">
              <span className="truncate">{group.name}</span>
              <Bar group={group} largest={largest} />
            </div>
          ))
        )}
      </div>
    </figure>
  );
}
