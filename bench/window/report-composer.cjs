// Loaded ahead of either app. It prints a line once the window has painted a text box that takes input.
const { app } = require('electron');

const painted = `new Promise((resolve) => {
  const look = () => requestAnimationFrame(document.querySelector('textarea:enabled:read-write') ? resolve : look);
  look();
})`;

app.once('web-contents-created', (_, contents) => {
  contents.once('dom-ready', async () => {
    await contents.mainFrame.executeJavaScript(painted);
    process.stdout.write('ready\n', () => app.exit(0));
  });
});
