// The floor: an Electron window that shows one text box.
const { app, BrowserWindow } = require('electron');

app.whenReady().then(() => {
  new BrowserWindow({ width: 1180, height: 780 }).loadURL('data:text/html,<textarea></textarea>');
});
