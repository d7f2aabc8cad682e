import { type ReactNode, useRef, useState } from 'react';
import { TacitError } from '../../shared/errors.ts';
import {
  MAX_MEMORY_LENGTH,
  type Memory,
  type MemoryScope,
  type MemoryType,
  refOf,
} from '../../shared/memory.ts';
import { SCOPE_LABELS, TYPE_LABELS } from '../app/labels.ts';
import { request } from '../app/request.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { CodeBox } from '../ui/code-box.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Field, SelectField, TextField } from '../ui/field.tsx';
import { formatNumber } from '../ui/format.ts';
import { usePage } from './page-store.ts';

const TYPE_HINTS: Record<MemoryType, string> = {
  user: 'Who you are and what you prefer',
  feedback: 'How the agent should work',
  project: 'Goals, constraints and progress',
  reference: 'Where to find things outside the code',
};

/** Adds a memory, or edits `original`. Whatever happens to the file meanwhile, the typed text stays. */
export function MemoryEditor({ original }: { original?: Memory }): ReactNode {
  const { projectId, closeDialog, report } = usePage();
  const [content, setContent] = useState(original?.content ?? '');
  const [tags, setTags] = useState(original?.tags.join(', ') ?? '');
  const [type, setType] = useState(original?.type ?? 'project');
  const [scope, setScope] = useState<MemoryScope>(original?.scope ?? 'project');
  /** What a save would replace: the original, then what was found on disk in its place, or null for nothing. */
  const [base, setBase] = useState(original ?? null);
  const conflict = original !== undefined && base !== original;
  const edited = content !== (original?.content ?? '') || tags !== (original?.tags.join(', ') ?? '');
  const [asksToDiscard, setAsksToDiscard] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);

  function keepEditing(): void {
    setAsksToDiscard(false);
    field.current?.focus();
  }

  async function save(): Promise<'stay' | undefined> {
    if (!base) {
      const changes = await request('memory.add', { projectId, content, type, scope });
      report(changes[0]?.action === 'merged' ? 'That was already remembered.' : 'Saved.', changes);
      return;
    }
    const ref = refOf(base);
    try {
      const tagList = tags
        .split(/[,，]/)
        .map((tag) => tag.trim())
        .filter(Boolean);
      report(
        'Saved.',
        await request('memory.edit', { projectId, ref, version: base.version, content, tags: tagList }),
      );
    } catch (error) {
      if (!(error instanceof TacitError) || (error.code !== 'conflict' && error.code !== 'not-found'))
        throw error;
      const [onDisk = null] = await request('memory.lookup', { projectId, refs: [ref] });
      setBase(onDisk);
      return 'stay';
    }
  }

  const choices = base
    ? { submit: 'Save my version', cancel: 'Keep the version on disk' }
    : { submit: 'Save as new', cancel: 'Discard' };
  return (
    <FormDialog
      wide
      title={original ? 'Edit the memory' : 'Add a memory'}
      {...(conflict ? choices : { submit: 'Save' })}
      disabled={!content.trim()}
      onClose={closeDialog}
      onEscape={edited ? () => (asksToDiscard ? keepEditing() : setAsksToDiscard(true)) : undefined}
      onSubmit={save}
    >
      {asksToDiscard && edited && (
        <Banner
          tone="warning"
          actions={
            <>
              <Button onClick={keepEditing}>Keep editing</Button>
              <Button look="danger" onClick={closeDialog}>
                Discard changes
              </Button>
            </>
          }
        >
          Discard what you typed?
        </Banner>
      )}
      {conflict && (
        <Banner tone="warning">
          This memory was {base ? 'changed' : 'deleted'} while you were editing it. Nothing has been saved
          yet.
        </Banner>
      )}
      {conflict && base && (
        <div className="field">
          <strong>The version on disk</strong>
          <CodeBox>{base.content}</CodeBox>
        </div>
      )}
      <Field
        label={conflict ? 'My version' : 'Fact'}
        hint={
          content.length > MAX_MEMORY_LENGTH * 0.9
            ? `${formatNumber(content.length)} of at most ${formatNumber(MAX_MEMORY_LENGTH)} characters`
            : 'One short fact that will still make sense in a month.'
        }
      >
        {(control) => (
          <textarea
            {...control}
            ref={field}
            value={content}
            onChange={(event) => setContent(event.target.value)}
          />
        )}
      </Field>
      {base ? (
        <TextField
          label="Tags"
          hint="Separated by commas. Search and recall look at them too."
          value={tags}
          onChange={setTags}
        />
      ) : (
        <div className="pair">
          <SelectField
            label="Type"
            hint={TYPE_HINTS[type]}
            value={type}
            options={TYPE_LABELS}
            onChange={setType}
          />
          <SelectField
            label="Scope"
            hint={scope === 'personal' ? 'Used in all your projects' : 'No other project gets it'}
            value={scope}
            options={SCOPE_LABELS}
            onChange={setScope}
          />
        </div>
      )}
    </FormDialog>
  );
}
