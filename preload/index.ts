import { contextBridge, type IpcRendererEvent, ipcRenderer, webUtils } from 'electron';
import { EVENT_CHANNEL, REQUEST_CHANNEL } from '../shared/channels.ts';
import type { AppEvent, Bridge } from '../shared/ipc.ts';

const bridge: Bridge = {
  request: (channel, payload) => ipcRenderer.invoke(REQUEST_CHANNEL, channel, payload),
  pathOf: (file) => webUtils.getPathForFile(file),
  listen(listener) {
    const forward = (_: IpcRendererEvent, event: AppEvent): void => listener(event);
    ipcRenderer.on(EVENT_CHANNEL, forward);
    return () => ipcRenderer.off(EVENT_CHANNEL, forward);
  },
};

contextBridge.exposeInMainWorld('tacit', bridge);
