import type { ReactNode } from 'react';
import { MCP_FILE, type ProjectServers } from '../../shared/mcp.ts';
import { request, useAction } from '../app/request.ts';
import { Banner, Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { CodeBox } from '../ui/code-box.tsx';
import { revealHidden } from '../ui/format.ts';

/** Asks whether an entry of the project's file may run. */
export function McpOffer(props: { projectId: string; offer: ProjectServers['offers'][number] }): ReactNode {
  const { name, key, runs, declined } = props.offer;
  const action = useAction();
  const answer = (label: string, allow: boolean): ReactNode => (
    <Button
      once
      busy={action.busy}
      onClick={() => action.run(() => request('mcp.decide', { projectId: props.projectId, key, allow }))}
    >
      {label}
    </Button>
  );
  return (
    <Banner tone="warning">
      <div className="stack">
        <p>
          This project's {MCP_FILE} asks to use the MCP server <strong>{revealHidden(name)}</strong>. Agree
          only if you trust this with your files and account:
        </p>
        <CodeBox>{revealHidden(runs)}</CodeBox>
        <div className="row">
          {answer('Use this server', true)}
          {!declined && answer('Do not use it', false)}
        </div>
        <Failure of={action} />
      </div>
    </Banner>
  );
}
