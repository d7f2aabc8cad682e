declare module '*.css';

declare module '*.svg' {
  const url: string;
  export default url;
}

interface Window {
  tacit: import('../shared/ipc.ts').Bridge;
}
