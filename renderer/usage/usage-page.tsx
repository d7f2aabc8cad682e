import './usage.css';
import { ChartColumn } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { UsageRow } from '../../shared/usage.ts';
import { useApp, useAppStore } from '../app/app-store.ts';
import { focusComposer, showSettings } from '../app/navigation.ts';
import { useQuery } from '../app/request.ts';
import { Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { count, formatNumber } from '../ui/format.ts';
import { EmptyState, PageBody, PageHeader } from '../ui/page.tsx';
import { Select } from '../ui/select.tsx';
import {
  barsOverTime,
  describeTokens,
  type Group,
  type Grouping,
  groupRows,
  lastDays,
  type Sum,
  tokensOf,
  totalsOf,
} from './totals.ts';
import { UsageChart } from './usage-chart.tsx';

/** In days. All time reaches further back if the requests do. */
const PERIODS = { week: 7, month: 30, quarter: 90, all: 7 };
type Period = keyof typeof PERIODS;

const HEADINGS: Record<Grouping, string> = { day: 'Day', model: 'Model', project: 'Project' };

function Total({ name, sum }: { name: string; sum: Sum }): ReactNode {
  const details = [
    count(sum.requests, 'request'),
    sum.cached > 0 && `${formatNumber(sum.cached)} cached`,
    sum.reasoning > 0 && `${formatNumber(sum.reasoning)} reasoning`,
  ];
  return (
    <div className="total">
      <h2 className="muted small">{name} tokens</h2>
      <p className="total-figure">{describeTokens(tokensOf(sum), sum)}</p>
      <p className="muted small">{details.filter(Boolean).join(' · ')}</p>
    </div>
  );
}

function UsageTable({ groups, by }: { groups: Group[]; by: Grouping }): ReactNode {
  return (
    <table className="usage-table">
      <thead>
        <tr>
          {[HEADINGS[by], 'Chat in', 'Chat out', 'Memory in', 'Memory out', 'Requests'].map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {groups.map(({ name, chat, memory }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td>{describeTokens(chat.input, chat)}</td>
            <td>{describeTokens(chat.output, chat)}</td>
            <td>{describeTokens(memory.input, memory)}</td>
            <td>{describeTokens(memory.output, memory)}</td>
            <td>{formatNumber(chat.requests + memory.requests)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Report({ rows, by, period }: { rows: UsageRow[]; by: Grouping; period: Period }): ReactNode {
  const days = lastDays(PERIODS[period], new Date());
  const inPeriod = period === 'all' ? rows : rows.filter(({ day }) => day >= (days[0] ?? ''));
  if (inPeriod.length === 0) return <p className="muted">No requests in this period. Choose a longer one.</p>;

  const groups = groupRows(inPeriod, by);
  const { chat, memory } = totalsOf(inPeriod);
  const unreported = chat.unreported + memory.unreported;
  return (
    <>
      <div className="pair">
        <Total name="Chat" sum={chat} />
        <Total name="Memory" sum={memory} />
      </div>
      <UsageChart groups={by === 'day' ? barsOverTime(inPeriod, days) : groups} by={by} />
      <UsageTable groups={groups} by={by} />
      <p className="muted small">
        “Memory” is the requests that pick facts out of your turns. Facts in a chat's prompt count under
        “Chat”.
        {unreported > 0 &&
          ` The server reported no usage for ${count(unreported, 'request')}: those tokens are unknown, not zero.`}
      </p>
    </>
  );
}

export function UsagePage(): ReactNode {
  const [by, setBy] = useState<Grouping>('day');
  const [period, setPeriod] = useState<Period>('month');
  const connected = useApp((state) => state.model !== null);
  const revision = useAppStore((store) => store.usageRevision);
  const usage = useQuery('usage.rows', {}, revision);
  const rows = usage.data;
  return (
    <>
      <PageHeader title="Usage Stats">
        <Select
          aria-label="Group"
          value={by}
          options={{ day: 'By day', model: 'By model', project: 'By project' }}
          onChange={setBy}
        />
        <Select
          aria-label="Period"
          value={period}
          options={{ week: 'Last 7 days', month: 'Last 30 days', quarter: 'Last 90 days', all: 'All time' }}
          onChange={setPeriod}
        />
      </PageHeader>
      {rows?.length === 0 ? (
        <EmptyState
          icon={ChartColumn}
          title="No tokens used yet"
          actions={
            connected ? (
              <Button onClick={focusComposer}>Go to the chat</Button>
            ) : (
              <Button onClick={() => showSettings('Models')}>Connect a model</Button>
            )
          }
        >
          Once you chat with a model, its tokens are counted here, with chat and memory apart.
        </EmptyState>
      ) : (
        <PageBody>
          <Failure of={usage} />
          {rows && <Report rows={rows} by={by} period={period} />}
        </PageBody>
      )}
    </>
  );
}
