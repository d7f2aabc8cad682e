import { Plug } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import type { ChatInfo } from '../../../shared/chat-info.ts';
import { effortsOfModel, withChoice } from '../../../shared/model-choice.ts';
import { EFFORT_NAMES, type Effort, nearestEffort } from '../../../shared/presets.ts';
import type { ModelChoice, Profile } from '../../../shared/settings.ts';
import { attempt, useApp } from '../../app/app-store.ts';
import { showSettings } from '../../app/navigation.ts';
import { request, useQuery } from '../../app/request.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { OptionList } from '../../ui/option-list.tsx';
import { Select } from '../../ui/select.tsx';

/** The entries of the list that are no profile. */
const [CURRENT, ANOTHER, MANAGE] = [':current', ':another', ':manage'];

const labelOf = ({ model, name }: Profile): string => `${model} · ${name}`;

/** Every profile, and the chat's own with its choice applied. That one is absent when the profile has gone. */
export function useChatProfile(chat: ChatInfo): { profiles: Profile[]; chosen?: Profile } {
  const { profiles: saved, activeProfileId } = useApp((state) => state.settings);
  const environment = useApp((state) => state.environmentProfile);
  const profiles = environment ? [...saved, environment] : saved;
  const withId = (wanted?: string | null): Profile | undefined => profiles.find(({ id }) => id === wanted);
  const followsDefault = !chat.model && (!chat.lastProfileId || withId(chat.lastProfileId));
  const profile = followsDefault ? (withId(activeProfileId) ?? profiles[0]) : withId(chat.model?.profileId);
  return { profiles, chosen: profile && withChoice(profile, chat.model) };
}

function AnotherModel(props: {
  profile: Profile;
  onChoose(model: string): Promise<void>;
  onClose(): void;
}): ReactNode {
  const { profile, onChoose, onClose } = props;
  const listId = useId();
  const [name, setName] = useState('');
  // Only typing narrows the list, so that it does not move under a click.
  const [typed, setTyped] = useState('');
  const listed = useQuery('profile.listedModels', { profileId: profile.id });
  const matches = (listed.data ?? []).filter((model) =>
    model.toLowerCase().includes(typed.trim().toLowerCase()),
  );
  return (
    <FormDialog
      title={`Another model of ${profile.name}`}
      submit="Use in this chat"
      disabled={!name.trim()}
      onSubmit={() => onChoose(name)}
      onClose={onClose}
    >
      <input
        aria-label="Model name"
        placeholder="Type a name, or pick one"
        spellCheck={false}
        value={name}
        onChange={({ target }) => {
          setName(target.value);
          setTyped(target.value);
        }}
      />
      {matches.length > 0 && (
        <OptionList
          id={listId}
          label="The server's models"
          active={matches.indexOf(name)}
          options={matches.map((model) => ({ key: model, content: model }))}
          onPick={(index) => setName(matches[index] ?? name)}
        />
      )}
      {!listed.data && <p className="muted small">{listed.error ?? 'Asking the server for its models…'}</p>}
    </FormDialog>
  );
}

export function ModelPicker({ chat }: { chat: ChatInfo }): ReactNode {
  const { profiles, chosen } = useChatProfile(chat);
  const [browsing, setBrowsing] = useState(false);
  const choose = (choice: ModelChoice): Promise<void> =>
    request('chat.setModel', { chatId: chat.id, choice });
  if (profiles.length === 0) {
    return (
      <Button look="quiet" icon={Plug} title="Choose a model" onClick={() => showSettings('Models')}>
        No model
      </Button>
    );
  }

  const listed = profiles.find(({ id, model }) => id === chosen?.id && model === chosen.model);
  const options = {
    ...(!listed && { [CURRENT]: chosen ? labelOf(chosen) : 'Choose a model' }),
    ...Object.fromEntries(profiles.map((profile) => [profile.id, labelOf(profile)])),
    ...(chosen && { [ANOTHER]: `Another model of ${chosen.name}…` }),
    [MANAGE]: 'Manage models…',
  };
  const efforts = chosen ? effortsOfModel(chosen) : [];
  // A profile may have been given an effort that is not on offer, and the control must not hide it.
  const effort = chosen?.effort && nearestEffort(chosen.effort, chosen);
  const effortNames = [...efforts, ...(effort ? [effort] : [])].map((each) => [each, EFFORT_NAMES[each]]);
  return (
    <>
      <Select
        aria-label="Model"
        title="The model of this chat"
        value={listed?.id ?? CURRENT}
        options={options}
        onChange={(entry) => {
          if (entry === MANAGE) showSettings('Models');
          else if (entry === ANOTHER) setBrowsing(true);
          else if (entry !== CURRENT) attempt(choose({ profileId: entry }));
        }}
      />
      {chosen && effortNames.length > 0 && (
        <Select<Effort | ''>
          aria-label="Reasoning effort"
          title="How hard the model reasons in this chat"
          value={effort ?? ''}
          options={{ '': 'Default effort', ...Object.fromEntries(effortNames) }}
          onChange={(next) => attempt(choose({ ...chat.model, profileId: chosen.id, effort: next || null }))}
        />
      )}
      {chosen && browsing && (
        <AnotherModel
          profile={chosen}
          onChoose={(model) => choose({ profileId: chosen.id, model })}
          onClose={() => setBrowsing(false)}
        />
      )}
    </>
  );
}
