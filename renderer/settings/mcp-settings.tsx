import { Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isUrl, MCP_FILE, type SavedServer, type ServerStatus } from '../../shared/mcp.ts';
import type { KeyStorage } from '../../shared/settings.ts';
import { selectedProject, useApp } from '../app/app-store.ts';
import { request, useAction } from '../app/request.ts';
import { Failure } from '../ui/banner.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { CodeBox } from '../ui/code-box.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Field, TextField } from '../ui/field.tsx';
import { count } from '../ui/format.ts';
import { Section } from '../ui/page.tsx';
import { KeyStorageChoice } from './key-field.tsx';
import { McpOffer } from './mcp-offer.tsx';

const STATES = { idle: 'Not started', starting: 'Starting…', ready: 'Ready', failed: 'Failed' };
const TONES = { idle: '', starting: '', ready: 'accent', failed: 'warning' };

function ServerForm({ saved, onClose }: { saved?: SavedServer; onClose(): void }): ReactNode {
  const keychain = useApp((state) => state.keychainAvailable);
  const others = useApp((state) => state.savedServers);
  const [name, setName] = useState(saved?.name ?? '');
  const [target, setTarget] = useState(saved?.target ?? '');
  const [secrets, setSecrets] = useState<string>();
  const [keyStorage, setKeyStorage] = useState<KeyStorage>(keychain ? 'keychain' : 'session');
  const taken = !saved && others.some((other) => other.name === name);
  const kept = secrets === undefined && saved?.secretNames.join(', ');
  return (
    <FormDialog
      title={saved ? `Edit ${saved.name}` : 'Add an MCP server'}
      submit="Save"
      disabled={taken}
      onClose={onClose}
      onSubmit={() => request('mcp.save', { server: { name, target }, secrets, keyStorage })}
    >
      {!saved && (
        <TextField
          label="Name"
          hint={taken && 'Another server has this name.'}
          value={name}
          onChange={(typed) => setName(typed.trim())}
        />
      )}
      <TextField
        label="Command or URL"
        hint={`A command starts in your home folder. \${CLAUDE_PROJECT_DIR} stands for the project's folder.`}
        value={target}
        onChange={setTarget}
      />
      <Field
        label={isUrl(target) ? 'Headers' : 'Environment variables'}
        hint={
          kept
            ? `Saved: ${kept}. What you type replaces them all.`
            : 'One a line. They are kept as API keys are.'
        }
      >
        {(control) => (
          <>
            <textarea
              {...control}
              spellCheck={false}
              placeholder={isUrl(target) ? 'Authorization: Bearer …' : 'NAME=value'}
              value={secrets ?? ''}
              onChange={(event) => setSecrets(event.target.value || undefined)}
            />
            {kept && <Button onClick={() => setSecrets('')}>Remove</Button>}
          </>
        )}
      </Field>
      {secrets && <KeyStorageChoice what="this text" value={keyStorage} onChange={setKeyStorage} />}
    </FormDialog>
  );
}

function ServerRow({ name }: Pick<ServerStatus, 'name'>): ReactNode {
  const project = useApp(selectedProject);
  const saved = useApp((state) => state.savedServers.find((server) => server.name === name));
  const status = project?.mcp.servers.find((server) => server.name === name);
  const [dialog, setDialog] = useState<'edit' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const action = useAction();
  return (
    <li className="stack">
      <div className="row">
        <div className="grow">
          <p className="truncate">
            <strong>{name}</strong>
          </p>
          <p className="muted small truncate">{saved?.target ?? `From this project's ${MCP_FILE}`}</p>
        </div>
        {project && status && (
          <>
            <span className={`tag ${TONES[status.state]}`} role="status">
              {STATES[status.state]}
              {status.state === 'ready' && ` with ${count(status.tools, 'tool')}`}
            </span>
            <Button
              once
              onClick={() => action.run(() => request('mcp.restart', { projectId: project.id, name }))}
            >
              {status.state === 'idle' ? 'Start' : 'Restart'}
            </Button>
          </>
        )}
        {saved && <IconButton icon={Pencil} label={`Edit ${name}`} onClick={() => setDialog('edit')} />}
        {saved && <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => setDialog('delete')} />}
      </div>
      {status?.failure && <CodeBox>{status.failure}</CodeBox>}
      <Failure of={action} />
      {dialog === 'edit' && <ServerForm saved={saved} onClose={close} />}
      {dialog === 'delete' && (
        <FormDialog
          title={`Delete ${name}?`}
          submit="Delete"
          danger
          onClose={close}
          onSubmit={() => request('mcp.delete', { name })}
        >
          <p>The server is stopped, and its variables or headers are removed.</p>
        </FormDialog>
      )}
    </li>
  );
}

export function McpSettings(): ReactNode {
  const project = useApp(selectedProject);
  const saved = useApp((state) => state.savedServers);
  const [adding, setAdding] = useState(false);
  const servers = project?.mcp.servers ?? saved;
  return (
    <Section
      title="MCP servers"
      hint={`More tools for the agent. A server added here serves every project, and a project's ${MCP_FILE} may offer others.`}
      action={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Add a server
        </Button>
      }
    >
      {servers.length > 0 && (
        <ul className="card">
          {servers.map(({ name }) => (
            <ServerRow key={name} name={name} />
          ))}
        </ul>
      )}
      {project?.mcp.offers.map((offer) => (
        <McpOffer key={offer.key} projectId={project.id} offer={offer} />
      ))}
      {adding && <ServerForm onClose={() => setAdding(false)} />}
    </Section>
  );
}
