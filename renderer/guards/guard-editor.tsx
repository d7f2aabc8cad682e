import { type ReactNode, useState } from 'react';
import { describeRule, type GuardRule, ruleOf } from '../../shared/guard.ts';
import { type Memory, refOf } from '../../shared/memory.ts';
import { request, useQuery } from '../app/request.ts';
import { usePage } from '../memory/page-store.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/field.tsx';
import { TickedText } from '../ui/ticked-text.tsx';
import { EarlierCalls } from './earlier-calls.tsx';

/** Tries the guard as it is typed. Nothing is run. */
function Trial({ rule, kind }: { rule: GuardRule; kind: 'command' | 'edit' }): ReactNode {
  const { projectId } = usePage();
  const [line, setLine] = useState('');
  const [path, setPath] = useState('');
  const call = kind === 'command' ? { command: line } : { path: path || 'file', added: [line] };
  const { data, error } = useQuery('memory.tryGuard', line || path ? { projectId, rule, call } : null);
  return (
    <div className="stack">
      {kind === 'command' && <TextField label="Try a command" value={line} onChange={setLine} />}
      {kind === 'edit' && rule.files && <TextField label="Try a file" value={path} onChange={setPath} />}
      {kind === 'edit' && rule.text && (
        <TextField label="Try an added line" value={line} onChange={setLine} />
      )}
      <p role="status" className={error ? 'warning-text small' : undefined}>
        {error ??
          (data !== undefined && (
            <span className={data ? 'tag accent' : 'tag'}>
              {data ? 'Would be stopped' : 'Would go through'}
            </span>
          ))}
      </p>
    </div>
  );
}

export function GuardEditor({ memory }: { memory: Memory }): ReactNode {
  const { projectId, closeDialog, report } = usePage();
  const ref = refOf(memory);
  const suggested = useQuery('memory.suggestGuard', memory.guard ? null : { projectId, ref }).data;
  const [typed, setTyped] = useState<GuardRule>();
  const fields = typed ?? memory.guard ?? suggested ?? {};
  const rule = ruleOf(fields);
  const description = describeRule(rule);
  const input = (field: keyof GuardRule): { value: string; onChange(value: string): void } => ({
    value: fields[field] ?? '',
    onChange: (value) => setTyped({ ...fields, [field]: value }),
  });

  async function save(): Promise<void> {
    const guard = { ...rule, off: memory.guard?.off };
    report('Guard saved.', await request('memory.guard', { projectId, ref, guard }));
  }

  return (
    <FormDialog
      wide
      title={memory.guard ? 'Edit the guard' : 'Add a guard'}
      submit="Save"
      disabled={!description}
      onClose={closeDialog}
      onSubmit={save}
    >
      <p className="origin prose">{memory.content.slice(0, 400)}</p>
      <div className="pair guard-form">
        <div className="stack">
          <TextField
            label="Command"
            hint="A program and its words, such as pip install"
            {...input('command')}
          />
          <TextField label="Added text" hint="Exactly as written, such as os.path" {...input('text')} />
          <TextField
            label="Files"
            hint="A glob, such as migrations/**. It narrows the text."
            {...input('files')}
          />
        </div>
        <div className="stack">
          <p className={description ? 'prose' : 'muted'}>
            <TickedText
              text={
                description
                  ? `Stops ${description}.`
                  : 'A guard stops what matches it. Fill in a field, and try it here. Nothing is run.'
              }
            />
          </p>
          {rule.command && <Trial rule={rule} kind="command" />}
          {(rule.text || rule.files) && <Trial rule={rule} kind="edit" />}
          {description && <EarlierCalls projectId={projectId} rule={rule} />}
        </div>
      </div>
    </FormDialog>
  );
}
