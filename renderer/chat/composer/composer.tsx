import './composer.css';
import { ArrowUp, Square } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { ChatInfo } from '../../../shared/chat-info.ts';
import { useNavigation } from '../../app/navigation.ts';
import { request, useAction, useQuery } from '../../app/request.ts';
import { isComposing, stepFor } from '../../ui/arrow-keys.ts';
import { Failure } from '../../ui/banner.tsx';
import { IconButton } from '../../ui/button.tsx';
import { OptionList, optionId } from '../../ui/option-list.tsx';
import { ModePicker } from '../chat-controls.tsx';
import { Thumbnails } from '../images.tsx';
import { editDraft, removeDraftImage, saveDraft, sendDraft, useDraftImages, useDrafts } from './drafts.ts';
import { addFiles, pastedFiles } from './files.ts';
import { ModelPicker } from './model-picker.tsx';
import {
  applySuggestion,
  commandSuggestions,
  fileSuggestion,
  mentionAt,
  type Suggestion,
} from './suggestions.ts';
import { WaitingMessages } from './waiting-messages.tsx';

const SAVE_DELAY_MS = 200;

/** Saves the draft after a pause in typing, and when the composer or the window goes away. */
function useDraft(chatId: string): string {
  const draft = useDrafts((drafts) => drafts[chatId]);
  useEffect(() => {
    if (draft === undefined) return;
    const timer = setTimeout(() => saveDraft(chatId), SAVE_DELAY_MS);
    return () => clearTimeout(timer);
  }, [chatId, draft]);
  useEffect(() => {
    const save = (): void => saveDraft(chatId);
    window.addEventListener('beforeunload', save);
    return () => {
      window.removeEventListener('beforeunload', save);
      save();
    };
  }, [chatId]);
  return draft ?? '';
}

function useSuggestions(projectId: string, draft: string, caret: number): Suggestion[] {
  const mention = mentionAt(draft, caret);
  const files = useQuery('project.files', mention ? { projectId, query: mention.query } : null);
  if (!mention) return commandSuggestions(draft);
  // The answer to an earlier query stays up while the next is on its way, but only where it still fits.
  const fresh = files.answers?.query === mention.query;
  return (files.data ?? [])
    .filter((path) => fresh || path.toLowerCase().includes(mention.query.toLowerCase()))
    .map((path) => fileSuggestion(path, mention.start));
}

export function Composer({ chat }: { chat: ChatInfo }): ReactNode {
  const chatId = chat.id;
  const draft = useDraft(chatId);
  const field = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const action = useAction();
  const [caret, setCaret] = useState(0);
  const [chosen, setChosen] = useState(0);
  const [suggesting, setSuggesting] = useState(false);
  const suggestions = useSuggestions(chat.projectId, suggesting ? draft : '', caret);
  const active = Math.min(chosen, suggestions.length - 1);
  const running = chat.activity !== 'idle';
  const images = useDraftImages((drafts) => drafts[chatId]);
  const [adding, setAdding] = useState(0);
  // A message must not leave without an image that is still being scaled.
  const sendable = adding === 0 && Boolean(draft.trim() || images?.length);

  const composerCalls = useNavigation((navigation) => navigation.composerCalls);
  useEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, [composerCalls]);

  function add(files: File[]): void {
    if (files.length === 0) return;
    setAdding((count) => count + 1);
    void action
      .run(() => addFiles(chatId, chat.projectId, files))
      .then(() => setAdding((count) => count - 1));
    field.current?.focus();
  }

  useEffect(() => {
    const onDrop = ({ dataTransfer }: DragEvent): void => add([...(dataTransfer?.files ?? [])]);
    window.addEventListener('drop', onDrop);
    return () => window.removeEventListener('drop', onDrop);
  });

  function send(): void {
    if (!sendable) return;
    setSuggesting(false);
    void action.run(() => sendDraft(chatId));
    field.current?.focus();
  }

  function stop(): void {
    void action.run(() => request('chat.stop', { chatId }));
    field.current?.focus();
  }

  function pick(index: number): void {
    const suggestion = suggestions[index];
    if (!suggestion) return;
    const next = applySuggestion(draft, caret, suggestion);
    flushSync(() => {
      editDraft(chatId, next.draft);
      setSuggesting(false);
    });
    field.current?.setSelectionRange(next.caret, next.caret);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event) || event.shiftKey) return;
    const suggestion = suggestions[active];
    const unfinished = suggestion && draft.slice(suggestion.start, caret) !== suggestion.text;
    const step = stepFor(event.key, active, suggestions.length);

    if (step !== undefined) setChosen(step);
    else if (event.key === 'Tab' && suggestion) pick(active);
    else if (event.key === 'Enter' && unfinished) pick(active);
    else if (event.key === 'Enter') send();
    else if (event.key === 'Escape' && suggestion) setSuggesting(false);
    else if (event.key === 'Escape' && running) stop();
    else return;
    event.preventDefault();
  }

  return (
    <div className="composer">
      <Failure of={action} />
      <WaitingMessages chat={chat} />
      <div className="composer-box">
        {suggestions.length > 0 && (
          <OptionList
            id={listId}
            label="Suggestions"
            active={active}
            onPick={pick}
            options={suggestions.map(({ text, hint }) => ({
              key: text,
              content: (
                <>
                  <span className="suggestion truncate">{text}</span>
                  <span className="muted">{hint}</span>
                </>
              ),
            }))}
          />
        )}
        <Thumbnails
          chatId={chatId}
          ids={images}
          onRemove={(id) => {
            removeDraftImage(chatId, id);
            field.current?.focus();
          }}
        />
        <textarea
          ref={field}
          aria-label="Message"
          aria-autocomplete="list"
          aria-controls={suggestions.length > 0 ? listId : undefined}
          aria-activedescendant={suggestions.length > 0 ? optionId(listId, active) : undefined}
          placeholder={
            running
              ? 'Steer the agent: it reads this at its next step'
              : 'Ask anything, @ for files, / for commands'
          }
          spellCheck={false}
          rows={1}
          value={draft}
          onChange={({ target }) => {
            editDraft(chatId, target.value);
            setCaret(target.selectionStart);
            setChosen(0);
            setSuggesting(true);
          }}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
          onBlur={() => setSuggesting(false)}
          onKeyDown={onKeyDown}
          onPaste={(event) => {
            const files = pastedFiles(event.clipboardData);
            if (files.length > 0) event.preventDefault();
            add(files);
          }}
        />
        <div className="composer-bar">
          <ModePicker chat={chat} />
          <ModelPicker chat={chat} />
          <div className="row">
            {(!running || sendable) && (
              <IconButton
                once
                look="primary"
                icon={ArrowUp}
                label="Send"
                disabled={!sendable}
                onClick={send}
              />
            )}
            {running && <IconButton once look="plain" icon={Square} label="Stop" onClick={stop} />}
          </div>
        </div>
      </div>
    </div>
  );
}
