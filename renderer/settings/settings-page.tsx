import './settings.css';
import type { ReactNode } from 'react';
import { showSettings, useNavigation } from '../app/navigation.ts';
import { PageBody, PageHeader } from '../ui/page.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { AgentSettings, AppearanceSettings } from './agent-settings.tsx';
import { LearningSettings } from './learning-settings.tsx';
import { McpSettings } from './mcp-settings.tsx';
import { MemorySettings } from './memory-settings.tsx';
import { ModelSettings } from './model-settings.tsx';
import { OtherAgents } from './other-agents.tsx';

export function SettingsPage(): ReactNode {
  const tab = useNavigation((navigation) => navigation.settingsTab);
  return (
    <>
      <PageHeader title="Settings" />
      <Tabs label="Sections" tabs={['General', 'Models']} selected={tab} onSelect={showSettings}>
        <PageBody>
          {tab === 'Models' ? (
            <ModelSettings />
          ) : (
            <>
              <MemorySettings />
              <OtherAgents />
              <LearningSettings />
              <AgentSettings />
              <McpSettings />
              <AppearanceSettings />
            </>
          )}
        </PageBody>
      </Tabs>
    </>
  );
}
