import './learning.css';
import { FolderOpen, GraduationCap } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProjectInfo } from '../../shared/app-state.ts';
import type { LearningView, Rule } from '../../shared/learning.ts';
import { changeSettings, useApp, useAppStore } from '../app/app-store.ts';
import { focusComposer } from '../app/navigation.ts';
import { request, useAction, usePolling, useQuery } from '../app/request.ts';
import { Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { LongList } from '../ui/long-content.tsx';
import { EmptyState, PageBody, PageHeader, Section } from '../ui/page.tsx';
import { DatedLines, RuleEntry } from './rule-entry.tsx';

/** With more candidates than this, their evidence starts folded. */
const FEW_CANDIDATES = 3;
const REREAD_MS = 1_500;

interface RulesProps {
  view: LearningView;
  busy: boolean;
  decide(rules: Rule[], accept: boolean): void;
}

function Rules({ view: { candidates, accepted, journal }, busy, decide }: RulesProps): ReactNode {
  if (candidates.length + accepted.length + journal.length === 0) {
    return (
      <EmptyState
        icon={GraduationCap}
        title="Nothing learned yet"
        actions={<Button onClick={focusComposer}>Go to the chat</Button>}
      >
        Work as usual. When you make the same correction twice, or a command keeps working, a candidate rule
        appears here with its evidence.
      </EmptyState>
    );
  }
  return (
    <PageBody>
      <Section
        title="Candidates"
        hint={
          candidates.length > 0
            ? 'None applies until it is accepted or promoted. A rejected one stays rejected.'
            : 'None is waiting. New ones appear as their evidence repeats.'
        }
        action={
          candidates.length > 1 && (
            <Button busy={busy} onClick={() => decide(candidates, true)}>
              Accept all
            </Button>
          )
        }
      >
        <LongList items={candidates} className="card">
          {(rule) => (
            <RuleEntry key={rule.key} rule={rule} showEvidence={candidates.length <= FEW_CANDIDATES}>
              <Button look="primary" busy={busy} onClick={() => decide([rule], true)}>
                Accept
              </Button>
              <Button busy={busy} onClick={() => decide([rule], false)}>
                Reject
              </Button>
            </RuleEntry>
          )}
        </LongList>
      </Section>
      <Section
        title="Rules"
        hint={
          accepted.length > 0
            ? 'These go into the prompt. You can also edit them in rules.md.'
            : 'Accept a candidate, or write a rule into rules.md.'
        }
      >
        <LongList items={accepted} className="card">
          {(rule) => (
            <RuleEntry key={rule.key} rule={rule}>
              {rule.auto && (
                <Button
                  title="Accept it, so that it never retires"
                  busy={busy}
                  onClick={() => decide([rule], true)}
                >
                  Keep
                </Button>
              )}
              <Button busy={busy} onClick={() => decide([rule], false)}>
                Delete
              </Button>
            </RuleEntry>
          )}
        </LongList>
      </Section>
      {journal.length > 0 && (
        <Section title="Journal">
          <DatedLines lines={journal} step={20} />
        </Section>
      )}
    </PageBody>
  );
}

export function LearningPage({ project }: { project: ProjectInfo }): ReactNode {
  const projectId = project.id;
  const on = useApp((state) => state.settings.learning);
  const revision = useAppStore((store) => store.learningRevision);
  const view = useQuery('learning.view', on ? { projectId } : null, revision);
  const action = useAction();

  // rules.md is edited in other programs, and its folder may not exist yet to be watched.
  usePolling(view, REREAD_MS);

  function decide(rules: Rule[], accept: boolean): void {
    const keys = rules.map(({ key }) => key);
    void action.run(() => request('learning.decide', { projectId, keys, accept }).finally(view.reload));
  }

  return (
    <>
      <PageHeader title="Learning" subject={project.name}>
        {on && (
          <Button
            icon={FolderOpen}
            title={view.data?.dir}
            onClick={() => action.run(() => request('learning.open', { projectId }))}
          >
            Open the files
          </Button>
        )}
      </PageHeader>
      <div className="banners">
        <Failure of={view.error ? view : action} />
      </div>
      {view.data && <Rules view={view.data} busy={action.busy} decide={decide} />}
      {!on && (
        <EmptyState
          icon={GraduationCap}
          title="Learning is off"
          actions={
            <Button
              look="primary"
              onClick={() => action.run(() => changeSettings({ learning: true }).then(view.reload))}
            >
              Turn it on
            </Button>
          }
        >
          Tacit can notice your corrections and the commands that work here, and turn them into rules for you
          to accept. It uses no model and no network.
        </EmptyState>
      )}
    </>
  );
}
