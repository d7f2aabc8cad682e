import { type ReactNode, useState } from 'react';
import type { MemoryRef } from '../../shared/memory.ts';
import { useApp } from '../app/app-store.ts';
import { request, useQuery } from '../app/request.ts';
import { Failure } from '../ui/banner.tsx';
import { Diff } from '../ui/code/diff.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { SelectField } from '../ui/field.tsx';
import { count, fileName } from '../ui/format.ts';
import { usePage } from './page-store.ts';

export function ShareDialog({ refs, onMoved }: { refs: MemoryRef[]; onMoved?(): void }): ReactNode {
  const { projectId, closeDialog, report } = usePage();
  const preview = useQuery('memory.previewShare', { projectId, refs });
  const { diff, base = '', leaving = [], guarded = [] } = preview.data ?? {};
  const file = fileName(preview.data?.file ?? 'AGENTS.md');
  const personal = leaving.filter(({ scope }) => scope === 'personal').length;

  async function share(): Promise<void> {
    try {
      await request('memory.share', { projectId, refs, base });
      const amount = count(leaving.length + guarded.length, 'memory is', 'memories are');
      report(`${amount} now in ${file}. Commit it to share it with your team.`);
      onMoved?.();
    } catch (error) {
      // The file may have changed since the preview, and the next try must show what it would really do.
      preview.reload();
      throw error;
    }
  }

  return (
    <FormDialog
      wide
      title={`Move to ${file}?`}
      submit="Move"
      disabled={!preview.data}
      onClose={closeDialog}
      onSubmit={share}
    >
      <p>
        In the repository, a fact applies to everyone who works on it. Only its text goes there, without your
        quoted words or where it came from.
        {leaving.length > 0 && ` ${count(leaving.length, 'fact leaves', 'facts leave')} your memory.`}
      </p>
      {personal > 0 && (
        <p className="warning-text">Your other projects lose {count(personal, 'personal fact')}.</p>
      )}
      {guarded.length > 0 && (
        <p>A guard holds only for you, and needs its memory. So you also keep “{guarded.join('”, “')}”.</p>
      )}
      <Failure of={preview} />
      {diff && <Diff diff={diff} />}
      {diff === '' && <p className="muted">{file} says this already, and stays as it is.</p>}
    </FormDialog>
  );
}

export function ExportDialog(): ReactNode {
  const { projectId, closeDialog, report } = usePage();
  const [format, setFormat] = useState<'json' | 'markdown'>('json');
  const [personal, setPersonal] = useState(false);

  async function save(): Promise<void> {
    const file = await request('memory.export', { projectId, format, personal });
    if (file) report(`Exported to ${file}`);
  }

  return (
    <FormDialog title="Export this project's memory" submit="Export…" onClose={closeDialog} onSubmit={save}>
      <SelectField
        label="Format"
        hint={
          format === 'json'
            ? 'One file that imports whole on another machine.'
            : 'One page for people to read.'
        }
        value={format}
        options={{ json: 'JSON', markdown: 'Markdown' }}
        onChange={setFormat}
      />
      <label className="choice">
        <input type="checkbox" checked={personal} onChange={(event) => setPersonal(event.target.checked)} />
        Include personal facts
      </label>
    </FormDialog>
  );
}

export function ResetDialog({ projectName, waiting }: { projectName: string; waiting: number }): ReactNode {
  const { projectId, closeDialog, report } = usePage();
  const syncs = useApp((state) => state.sync.projects[projectId] !== undefined);
  const [reach, setReach] = useState<'here' | 'everywhere'>('here');
  const everywhere = reach === 'everywhere';
  return (
    <FormDialog
      danger
      title={`Reset the memory of ${projectName}?`}
      submit="Reset"
      onClose={closeDialog}
      onSubmit={async () =>
        report("This project's memory was reset.", await request('memory.reset', { projectId, everywhere }))
      }
    >
      <p>Every fact of this project is erased, with its history. Personal facts and your chats stay.</p>
      {waiting > 0 && <p>This also erases {count(waiting, 'proposal')} waiting for your approval.</p>}
      {syncs && (
        <SelectField
          label="On which machines?"
          value={reach}
          options={{
            here: 'Only this one, which stops syncing the project',
            everywhere: 'Every machine, and the remote',
          }}
          onChange={setReach}
        />
      )}
      <p className="muted">Undo brings it all back, until Tacit quits.</p>
    </FormDialog>
  );
}
