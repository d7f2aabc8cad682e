import { type ReactNode, useState } from 'react';
import type { ProjectInfo } from '../../shared/app-state.ts';
import { NEW_PROJECT, WHAT_IS_UPLOADED } from '../../shared/sync.ts';
import { useApp } from '../app/app-store.ts';
import { request, useQuery } from '../app/request.ts';
import { Failure } from '../ui/banner.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { SelectField, TextField } from '../ui/field.tsx';
import { count } from '../ui/format.ts';

export function RemoteDialog({ onClose }: { onClose(): void }): ReactNode {
  const [url, setUrl] = useState('');
  return (
    <FormDialog
      title="Set up sync"
      submit="Use this remote"
      disabled={url.trim() === ''}
      onClose={onClose}
      onSubmit={() => request('sync.chooseRemote', { url })}
    >
      <TextField
        label="Git remote"
        hint="A private repository that you can push to, the same on each machine. Tacit uses your own git and its credentials."
        placeholder="git@example.com:you/memory.git"
        value={url}
        onChange={setUrl}
      />
      <p className="muted">Nothing is uploaded until you pick a project.</p>
    </FormDialog>
  );
}

/** Without a project, it is about personal memory. */
export function TurnOnDialog({ project, onClose }: { project?: ProjectInfo; onClose(): void }): ReactNode {
  const remote = useApp((state) => state.sync.remote);
  const memory = useApp((state) => state.settings.memory);
  const query = useQuery('sync.pairing', project ? { projectId: project.id } : null);
  const { match, candidates = [], all = [] } = query.data ?? {};
  const [chosen, choose] = useState<string>();
  const pair = chosen ?? match?.id ?? (candidates.length > 0 ? '' : NEW_PROJECT);
  const options = {
    ...(pair === '' && { '': 'Choose…' }),
    ...Object.fromEntries(
      [...candidates, ...all].map(({ id, name, memories }) => [
        id,
        `${name}, with ${count(memories, 'memory', 'memories')}`,
      ]),
    ),
    [NEW_PROJECT]: 'None: it gets a memory of its own',
  };
  return (
    <FormDialog
      title={project ? `Sync ${project.name}?` : 'Sync personal memory?'}
      submit="Sync"
      disabled={project && (!query.data || pair === '')}
      onClose={onClose}
      onSubmit={() => request('sync.turnOn', { projectId: project?.id, pair })}
    >
      <p className="prose">
        It goes to <code>{remote}</code>.{!memory && ' This turns Memory on.'}
      </p>
      <p>{WHAT_IS_UPLOADED}</p>
      {project && !query.data && !query.error && <p className="muted">Looking for it on the remote…</p>}
      {all.length > 0 && (
        <SelectField<string>
          label="The same project on the remote"
          hint={
            candidates.length > 0
              ? 'Tacit cannot tell for certain. The two memories are joined, so leave a fork apart unless you want that.'
              : 'The two memories are joined, and nothing is lost from either.'
          }
          value={pair}
          options={options}
          onChange={choose}
        />
      )}
      <Failure of={query} />
    </FormDialog>
  );
}
