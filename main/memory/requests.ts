// Recognises "remember…" and "forget…" in a message. It opens nothing, so a chat can ask it with memory off.
// It is apart from open.ts so that commands such as `tacit list` never load it.
export { isOnlyRequest, parseIntent, takesBack } from './intents/parse.ts';
