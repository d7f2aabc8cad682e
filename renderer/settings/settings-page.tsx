import './settings.css';
import type { FunctionComponent, ReactNode } from 'react';
import { SETTINGS_TABS, type SettingsTab, showSettings, useNavigation } from '../app/navigation.ts';
import { SyncSettings } from '../sync/sync-settings.tsx';
import { PageBody, PageHeader } from '../ui/page.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { AgentSettings, AppearanceSettings } from './agent-settings.tsx';
import { LearningSettings } from './learning-settings.tsx';
import { McpSettings } from './mcp-settings.tsx';
import { MemorySettings } from './memory-settings.tsx';
import { ModelSettings } from './model-settings.tsx';
import { OtherAgents } from './other-agents.tsx';

const SECTIONS: Record<SettingsTab, FunctionComponent[]> = {
  General: [MemorySettings, LearningSettings, AgentSettings, AppearanceSettings],
  Models: [ModelSettings],
  Connections: [OtherAgents, SyncSettings, McpSettings],
};

export function SettingsPage(): ReactNode {
  const tab = useNavigation((navigation) => navigation.settingsTab);
  return (
    <>
      <PageHeader title="Settings" />
      <Tabs label="Sections" tabs={SETTINGS_TABS} selected={tab} onSelect={showSettings}>
        <PageBody>
          {SECTIONS[tab].map((Section, position) => (
            <Section key={position} />
          ))}
        </PageBody>
      </Tabs>
    </>
  );
}
