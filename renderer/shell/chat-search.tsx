import { type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import { showChat, useNavigation } from '../app/navigation.ts';
import { useAction, useQuery } from '../app/request.ts';
import { isComposing, stepFor } from '../ui/arrow-keys.ts';
import { Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { OptionList, optionId } from '../ui/option-list.tsx';
import { ChatDate } from './chat-date.tsx';

function close(): void {
  useNavigation.setState({ searching: false });
}

export function ChatSearch(): ReactNode {
  const [query, setQuery] = useState('');
  const [active, setActive] = useState(0);
  const listId = useId();
  const search = useQuery('chat.search', query.trim() ? { query: query.trim() } : null);
  const action = useAction();
  const matches = search.data ?? [];

  function open(index: number): void {
    const match = matches[index];
    if (match) void action.run(() => showChat({ chatId: match.chatId, itemId: match.itemId }));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const next = stepFor(event.key, active, matches.length);
    if (next !== undefined) setActive(next);
    else if (event.key === 'Enter') open(active);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog title="Search chats" wide onClose={close}>
      <input
        role="combobox"
        aria-label="Words to find"
        aria-expanded={matches.length > 0}
        aria-controls={matches.length > 0 ? listId : undefined}
        aria-activedescendant={matches[active] && optionId(listId, active)}
        maxLength={500}
        value={query}
        onChange={(event) => {
          setQuery(event.target.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      <Failure of={search.error ? search : action} />
      <div className="chat-matches">
        {matches.length > 0 ? (
          <OptionList
            id={listId}
            label="Matches"
            active={active}
            onPick={open}
            options={matches.map((match, index) => ({
              key: `${index} ${match.itemId}`,
              content: (
                <>
                  <strong className="truncate">{match.title}</strong>
                  <span className="muted small">
                    {match.project} · <ChatDate iso={match.at} />
                  </span>
                  <span className="excerpt truncate muted">{match.excerpt}</span>
                </>
              ),
            }))}
          />
        ) : (
          <p className="muted" role="status">
            {search.data
              ? 'No chat holds these words. Try fewer.'
              : 'Type to search the chats of every project.'}
          </p>
        )}
      </div>
      <div className="row end">
        <Button onClick={close}>Close</Button>
      </div>
    </Dialog>
  );
}
