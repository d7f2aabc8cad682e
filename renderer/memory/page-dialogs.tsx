import { type ReactNode, useState } from 'react';
import { type Memory, refOf } from '../../shared/memory.ts';
import { request, useQuery } from '../app/request.ts';
import { Failure } from '../ui/banner.tsx';
import { Diff } from '../ui/code/diff.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Field } from '../ui/field.tsx';
import { count, fileName } from '../ui/format.ts';
import { Select } from '../ui/select.tsx';
import { usePage } from './page-store.ts';

export function ShareDialog({ memory }: { memory: Memory }): ReactNode {
  const { projectId, closeDialog, report } = usePage();
  const ref = refOf(memory);
  const preview = useQuery('memory.previewShare', { projectId, ref });
  const file = fileName(preview.data?.file ?? 'AGENTS.md');

  async function share(): Promise<void> {
    try {
      await request('memory.share', { projectId, ref, base: preview.data?.base ?? '' });
      report(`Moved into ${file}. Commit it to share it with your team.`);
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
        The fact leaves your memory and goes into the repository, where it applies to everyone who works on
        it.
      </p>
      {memory.guard && <p className="warning-text">Its guard ends: only a memory can have one.</p>}
      <Failure of={preview} />
      {preview.data && <Diff diff={preview.data.diff} />}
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
      <Field
        label="Format"
        hint={
          format === 'json'
            ? 'One file that imports whole on another machine.'
            : 'One page for people to read.'
        }
      >
        {(control) => (
          <Select
            {...control}
            value={format}
            options={{ json: 'JSON', markdown: 'Markdown' }}
            onChange={setFormat}
          />
        )}
      </Field>
      <label className="choice">
        <input type="checkbox" checked={personal} onChange={(event) => setPersonal(event.target.checked)} />
        Include personal facts
      </label>
    </FormDialog>
  );
}

export function ResetDialog({ projectName, waiting }: { projectName: string; waiting: number }): ReactNode {
  const { projectId, closeDialog, report } = usePage();
  return (
    <FormDialog
      danger
      title={`Reset the memory of ${projectName}?`}
      submit="Reset"
      onClose={closeDialog}
      onSubmit={async () =>
        report("This project's memory was reset.", await request('memory.reset', { projectId }))
      }
    >
      <p>Every fact of this project is erased, with its history. Personal facts and your chats stay.</p>
      {waiting > 0 && <p>This also erases {count(waiting, 'proposal')} waiting for your approval.</p>}
      <p className="muted">Undo brings it all back, until Tacit quits.</p>
    </FormDialog>
  );
}
