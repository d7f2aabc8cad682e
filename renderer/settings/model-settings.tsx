import { Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { presetById } from '../../shared/presets.ts';
import type { Profile } from '../../shared/settings.ts';
import { changeSettings, useApp } from '../app/app-store.ts';
import { request, useAction } from '../app/request.ts';
import { Banner, Failure } from '../ui/banner.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { formatNumber } from '../ui/format.ts';
import { Section } from '../ui/page.tsx';
import { ProfileForm } from './profile-form.tsx';

function ProfileRow({ profile, onEdit }: { profile: Profile; onEdit(): void }): ReactNode {
  const active = useApp((state) => state.settings.activeProfileId === profile.id);
  const hasKey = useApp((state) => profile.id in state.keys);
  const keyMissing = !hasKey && (profile.keyUntilQuit || presetById(profile.preset).needsKey);
  const [deleting, setDeleting] = useState(false);
  const action = useAction();
  return (
    <li className="stack">
      <div className="row">
        <div className="grow">
          <p className="truncate">
            <strong>{profile.name}</strong> <span className="muted">{profile.model}</span>
          </p>
          <p className="muted small truncate">
            {profile.baseUrl} ·{' '}
            {profile.autoWindow ? 'automatic window' : `${formatNumber(profile.window)} tokens`}
          </p>
        </div>
        {active ? (
          <span className="tag accent">In use</span>
        ) : (
          <Button onClick={() => action.run(() => changeSettings({ activeProfileId: profile.id }))}>
            Use
          </Button>
        )}
        <IconButton icon={Pencil} label={`Edit ${profile.name}`} onClick={onEdit} />
        <IconButton icon={Trash2} label={`Delete ${profile.name}`} onClick={() => setDeleting(true)} />
      </div>
      {keyMissing && (
        <Banner tone="warning">
          The API key is missing{profile.keyUntilQuit && ': it was kept only until you quit Tacit'}. Edit the
          profile to type it.
        </Banner>
      )}
      <Failure of={action} />
      {deleting && (
        <FormDialog
          title={`Delete ${profile.name}?`}
          submit="Delete"
          danger
          onClose={() => setDeleting(false)}
          onSubmit={() => request('profile.delete', { profileId: profile.id })}
        >
          <p>The profile and its key will be removed. Your chats stay.</p>
        </FormDialog>
      )}
    </li>
  );
}

export function ModelSettings(): ReactNode {
  const profiles = useApp((state) => state.settings.profiles);
  const model = useApp((state) => state.model);
  const [editing, setEditing] = useState<string>();
  const edited = profiles.find(({ id }) => id === editing);
  const adding = editing === 'new' || profiles.length === 0;

  return (
    <>
      {model?.fromEnvironment && (
        <Banner>
          Chats go to <strong>{model.name}</strong>, from <code>OPENAI_MODEL</code> in the environment. A
          profile that you save here takes its place.
        </Banner>
      )}
      {profiles.length > 0 && (
        <Section
          title="Profiles"
          hint="A chat goes to the profile that you pick here, unless a model is chosen for it in the composer."
          action={
            <Button icon={Plus} onClick={() => setEditing('new')}>
              Add a model
            </Button>
          }
        >
          <ul className="card">
            {profiles.map((profile) => (
              <ProfileRow key={profile.id} profile={profile} onEdit={() => setEditing(profile.id)} />
            ))}
          </ul>
        </Section>
      )}
      {(adding || edited) && (
        <Section
          title={edited ? `Edit ${edited.name}` : 'Connect a model'}
          hint="Any server that speaks OpenAI's or Anthropic's API will do, hosted or on this machine."
        >
          <ProfileForm
            key={edited?.id}
            saved={edited}
            canCancel={profiles.length > 0}
            onClose={() => setEditing(undefined)}
          />
        </Section>
      )}
    </>
  );
}
