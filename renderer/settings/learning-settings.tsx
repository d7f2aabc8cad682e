import { type ReactNode, useState } from 'react';
import { useApp } from '../app/app-store.ts';
import { request, useAction } from '../app/request.ts';
import { Banner, Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Section } from '../ui/page.tsx';
import { NumberSetting, SwitchSetting } from './setting.tsx';

function DeleteOffer({ onClose }: { onClose(): void }): ReactNode {
  const [deleted, setDeleted] = useState(false);
  const action = useAction();
  const deleteFiles = (): Promise<void> =>
    action.run(() => request('learning.delete', {}).then(() => setDeleted(true)));
  if (deleted) {
    return (
      <Banner tone="success" onDismiss={onClose}>
        The files are deleted.
      </Banner>
    );
  }
  return (
    <>
      <Banner
        actions={
          <>
            <Button look="danger" busy={action.busy} onClick={deleteFiles}>
              Delete the files
            </Button>
            <Button onClick={onClose}>Keep them</Button>
          </>
        }
      >
        Nothing is observed now, and no rule is sent. Also delete the rules and observations of every project
        in the sidebar? That cannot be undone.
      </Banner>
      <Failure of={action} />
    </>
  );
}

export function LearningSettings(): ReactNode {
  const { learning, dailyPromotion } = useApp((state) => state.settings);
  const [switchedOff, setSwitchedOff] = useState(false);
  return (
    <Section title="What Tacit learns">
      <div className="card">
        <SwitchSetting
          name="learning"
          label="Learning"
          hint="Notices your corrections, the commands that work and what you deny, and proposes rules from them. It uses no model and no network. Only accepted or promoted rules go into the prompt."
          onSwitch={(on) => setSwitchedOff(!on)}
        >
          {switchedOff && !learning && <DeleteOffer onClose={() => setSwitchedOff(false)} />}
        </SwitchSetting>
        {learning && (
          <>
            <SwitchSetting
              name="dailyPromotion"
              label="Daily promotion"
              hint="A candidate that keeps earning evidence becomes a rule by itself, marked “auto”."
            />
            {dailyPromotion && (
              <NumberSetting
                name="promotionDays"
                label="Promote after"
                hint="Different days with fresh evidence."
                unit="days"
                min={1}
                max={365}
              />
            )}
            <NumberSetting
              name="retirementDays"
              label="Retire after"
              hint="An “auto” rule with no new evidence for this long is a candidate again. A rule that you accepted never retires."
              unit="days"
              min={1}
              max={3_650}
            />
          </>
        )}
      </div>
    </Section>
  );
}
