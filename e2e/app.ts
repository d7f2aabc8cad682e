// Starts the built app in real Electron, with a home, a data directory and a project of its own.
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { _electron, type ElectronApplication, expect, type Page } from 'playwright/test';
import type { Bridge, Channel, Payload, Result } from '../shared/ipc.ts';
import { Sandbox } from './sandbox.ts';

export const checkout = fileURLToPath(new URL('..', import.meta.url));
export const sandboxFlags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

type ProfileFields = { baseUrl: string; model: string; key?: string; window?: number };

export class App extends Sandbox {
  electron!: ElectronApplication;
  page!: Page;
  /** Uncaught errors of the page. */
  readonly errors: Error[] = [];
  #running = false;

  /** The command line that starts the app. */
  command(folder?: string) {
    const electron: string = createRequire(import.meta.url)('electron');
    const args = [...sandboxFlags, checkout, `--user-data-dir=${this.dataDir}`, ...(folder ? [folder] : [])];
    return { electron, args };
  }

  /** With `folder: null`, no folder is named. */
  async start({ folder = this.folder as string | null } = {}) {
    if (folder) mkdirSync(folder, { recursive: true });
    this.electron = await _electron.launch({ args: this.command(folder ?? undefined).args, env: this.env });
    this.#running = true;
    this.page = await this.electron.firstWindow();
    this.page.on('pageerror', (error) => this.errors.push(error));
    await expect(this.button('Settings')).toBeVisible();
    return this.page;
  }

  async quit() {
    if (this.#running) await this.electron.close();
    this.#running = false;
  }

  async restart(options?: { folder?: string | null }) {
    await this.quit();
    return this.start(options);
  }

  async crash() {
    const child = this.electron.process();
    const pid = await this.electron.evaluate(() => process.pid);
    const exited = once(child, 'exit');
    process.kill(pid, 'SIGKILL');
    await exited;
    this.#running = false;
  }

  /** A request as the page would send it, for arranging a scene. */
  async request<C extends Channel>(channel: C, payload: Payload<C>): Promise<Result<C>> {
    const reply = await this.page.evaluate(
      ([name, body]) =>
        (window as unknown as { tacit: Bridge }).tacit.request(name as Channel, body as never),
      [channel, payload] as unknown[],
    );
    if (!reply.ok) throw new Error(reply.message);
    return reply.value as Result<C>;
  }

  button(name: string | RegExp) {
    return this.page.getByRole('button', { name, exact: true });
  }

  get composer() {
    return this.page.getByRole('textbox', { name: 'Message', exact: true });
  }

  get receipts() {
    return this.page.getByRole('article', { name: 'Receipt' });
  }

  get approval() {
    return this.page
      .getByRole('region')
      .filter({ has: this.button('Allow') })
      .last();
  }

  async openSettings(tab: 'General' | 'Models' | 'Connections') {
    await this.button('Settings').click();
    await this.page.getByRole('tab', { name: tab }).click();
  }

  /** Fills in a new profile in Settings → Models, without saving it. */
  async fillProfile({ baseUrl, model, key = '', window = 32_000 }: ProfileFields) {
    await this.openSettings('Models');
    await this.page.getByLabel('Provider').selectOption('custom');
    await this.page.getByLabel('Base URL').fill(baseUrl);
    await this.page.getByLabel('API key').fill(key);
    await this.page.getByLabel('Model', { exact: true }).fill(model);
    await this.page.getByLabel('Context window').fill(String(window));
  }

  /** Sends a message and returns while the reply may still be coming. */
  async send(text: string) {
    await this.composer.fill(text);
    await this.composer.press('Enter');
    await expect(this.composer).toHaveValue('');
  }

  /** Sends a message and waits for its turn to end. */
  async say(text: string) {
    const before = (await this.items()).length;
    await this.send(text);
    await expect.poll(async () => (await this.items()).length).toBeGreaterThan(before);
    await this.idle();
  }

  async idle() {
    await expect.poll(async () => (await this.selectedChat()).activity).toBe('idle');
  }

  async selectedChat() {
    const { projects, selected } = await this.request('app.state', {});
    const chat = projects.flatMap((project) => project.chats).find(({ id }) => id === selected?.chatId);
    if (!chat) throw new Error('No chat is selected.');
    return chat;
  }

  async items() {
    return (await this.request('chat.load', { chatId: (await this.selectedChat()).id })).items;
  }

  async newChat() {
    await this.button('New chat').click();
    await expect.poll(() => this.items()).toEqual([]);
    await expect(this.composer).toBeFocused();
  }

  /** Flips a switch in Settings → General, and goes on in a new chat. */
  async setSwitch(name: 'Memory' | 'Learning', on: boolean) {
    await this.openSettings('General');
    const control = this.page.getByRole('switch', { name, exact: true });
    await expect(control).toBeChecked({ checked: !on });
    await control.click();
    await expect(control).toBeChecked({ checked: on });
    await this.newChat();
  }

  /** Native dialogs cannot be driven, so the next open or save dialog is answered with this path. */
  async answerDialogs(path: string) {
    await this.electron.evaluate(({ dialog }, path) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
      dialog.showSaveDialog = async () => ({ canceled: false, filePath: path });
    }, path);
  }

  /** Opens a folder through the native menu. */
  async openFolder(folder: string) {
    mkdirSync(folder, { recursive: true });
    await this.answerDialogs(folder);
    await this.menu('open-folder');
    await expect
      .poll(async () => {
        const { projects, selected } = await this.request('app.state', {});
        return projects.find(({ id }) => id === selected?.projectId)?.folder;
      })
      .toBe(folder);
    await expect(this.composer).toBeVisible();
  }

  async menu(id: string) {
    await this.electron.evaluate(
      ({ Menu }, id) => Menu.getApplicationMenu()?.getMenuItemById(id)?.click(),
      id,
    );
  }

  async resize(width: number, height: number) {
    await this.electron.evaluate(
      ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0]?.setContentSize(...size),
      [width, height] as [number, number],
    );
  }

  path(...segments: string[]) {
    return join(this.dir, ...segments);
  }
}
