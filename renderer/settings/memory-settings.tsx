import type { ReactNode } from 'react';
import { useApp } from '../app/app-store.ts';
import { showSettings } from '../app/navigation.ts';
import { request, useAction } from '../app/request.ts';
import { SemanticProgress } from '../memory/semantic-recall.tsx';
import { Banner, Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { formatMegabytes } from '../ui/format.ts';
import { Section } from '../ui/page.tsx';
import { StillConnected } from './other-agents.tsx';
import { ChoiceSetting, NumberSetting, SwitchSetting } from './setting.tsx';

function ExtractorProfile(): ReactNode {
  const { profiles, extractorProfileId } = useApp((state) => state.settings);
  const chosen = profiles.some(({ id }) => id === extractorProfileId);
  const options = Object.fromEntries(profiles.map(({ id, name }) => [id, name]));
  return (
    <ChoiceSetting
      name="extractorProfileId"
      label="Model for saving"
      hint="The text of each turn is sent to this model too."
      options={chosen ? options : { '': 'Choose…', ...options }}
    >
      {profiles.length === 0 && (
        <Banner actions={<Button onClick={() => showSettings('Models')}>Add a model</Button>}>
          There is no model to choose yet.
        </Banner>
      )}
    </ChoiceSetting>
  );
}

function RecallByMeaning(): ReactNode {
  const status = useApp((state) => state.semantic);
  const folder = useApp((state) => state.settings.semanticFolder);
  const action = useAction();
  const chooseFolder = (pick: boolean): Promise<void> =>
    action.run(() => request('settings.semanticFolder', { pick }));
  const downloads = status.state === 'off' && !folder && status.downloadBytes > 0;
  return (
    <SwitchSetting
      name="semantic"
      label="Recall by meaning"
      hint={`Also finds facts that share no word with your message, with a small model that runs on this machine.${
        downloads
          ? ` Turning it on downloads ${formatMegabytes(status.downloadBytes)} from Hugging Face, once.`
          : ''
      }`}
    >
      <SemanticProgress />
      <div className="row small">
        {status.state === 'ready' && <span className="tag accent">Ready: {status.model}</span>}
        {folder && <code>{folder}</code>}
        <Button look="link" onClick={() => chooseFolder(true)}>
          {folder ? 'Choose another folder…' : 'Use a model from a folder…'}
        </Button>
        {folder && (
          <Button look="link" onClick={() => chooseFolder(false)}>
            Use the standard model
          </Button>
        )}
      </div>
      <Failure of={action} />
    </SwitchSetting>
  );
}

export function MemorySettings(): ReactNode {
  const memory = useApp((state) => state.settings.memory);
  const extractor = useApp((state) => state.settings.extractor);
  const syncs = useApp((state) => state.sync.remote !== undefined);
  return (
    <Section title="What Tacit remembers">
      <div className="card">
        <SwitchSetting
          name="memory"
          label="Memory"
          hint={
            <>
              <p>Keeps what you tell Tacit about a project, and brings it back in later chats.</p>
              <ul className="bullets">
                <li>
                  The switch applies to new chats and to chats restored after a restart. A chat in progress
                  keeps the setting it started with.
                </li>
                <li>Memory can use more tokens.</li>
                <li>
                  {syncs
                    ? 'It is stored on this machine and on your remote'
                    : 'It is stored only on this machine'}
                  , and is sent to the chosen model as part of the prompt.
                </li>
              </ul>
            </>
          }
        >
          {!memory && <StillConnected />}
        </SwitchSetting>
        <ChoiceSetting
          name="saveMode"
          label="When to save"
          hint="“Remember that…” always saves at once. A fact that waits for your approval reaches no prompt."
          options={{
            automatically: 'Automatically',
            'ask-first': 'Ask me first',
            'when-told': 'Only when told',
          }}
        />
        <ChoiceSetting
          name="extractor"
          label="Save with"
          hint="What picks the facts out of a turn. On-device rules cost no tokens and take only what is stated plainly; they also serve while no model is connected."
          options={{
            'chat-model': "The chat's model",
            'other-model': 'Another model',
            rules: 'On-device rules',
          }}
        />
        {extractor === 'other-model' && <ExtractorProfile />}
        {extractor !== 'rules' && (
          <NumberSetting
            name="extractionTimeoutSeconds"
            label="Timeout for saving"
            hint="A slow local model may need longer. Your next message never waits for it."
            unit="seconds"
            min={5}
            max={3_600}
          />
        )}
        <RecallByMeaning />
      </div>
    </Section>
  );
}
