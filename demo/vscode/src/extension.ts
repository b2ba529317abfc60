// Wires VS Code's commands and events to the server. package.json binds the keys.

import * as vscode from "vscode";
import type { Mode } from "./protocol";
import { Server } from "./server";
import { Typing } from "./typing";
import { View } from "./view";

const { commands, window, workspace } = vscode;

const LABELS = { auto: "中/英", chinese: "中", english: "英" };
// These need `type`, and would fail to start if we happened to take it first.
const MODAL_EDITORS = ["vscodevim.vim", "asvetliakov.vscode-neovim"];
// A system input method's edits, which must keep their place among the keys.
const COMPOSITION = [
  "compositionStart",
  "compositionType",
  "replacePreviousChar",
  "compositionEnd",
];

let server: Server | undefined;

export function activate({ subscriptions }: vscode.ExtensionContext): void {
  const status = window.createStatusBarItem("mode", vscode.StatusBarAlignment.Right, 1_000);
  status.name = "Predictor";
  const view = new View();
  const running = new Server(showMode);
  const typing = new Typing(running, view);
  const hasKeys = workspace.getConfiguration("predictor").get("takeKeys") === true && takeKeys();
  server = running;

  function command<A>(name: string, run: (args: A) => unknown): void {
    subscriptions.push(commands.registerCommand(name, run));
  }

  function takeKeys(): boolean {
    let isComposing = false;
    const usual = (name: string, args: unknown) => () =>
      commands.executeCommand(`default:${name}`, args);
    try {
      if (MODAL_EDITORS.some((id) => vscode.extensions.getExtension(id))) throw new Error();
      command("type", (args: { text: string }) => {
        if (isComposing || [...args.text].length !== 1) return pass(usual("type", args));
        return typing.press(args.text, usual("type", args));
      });
      for (const name of COMPOSITION) {
        command(name, (args) => {
          isComposing = name === "compositionStart" || (isComposing && name !== "compositionEnd");
          return pass(usual(name, args));
        });
      }
      return true;
    } catch {
      void window.showWarningMessage(
        "Another extension handles typing, so Predictor falls back on plain completion: " +
          "accept with Tab or Enter. Turn off predictor.takeKeys to hide this message.",
      );
      return false;
    }
  }

  /** Ends any pinyin, and then does something else. */
  function pass(work: () => unknown): Promise<unknown> {
    return typing.enqueue(() => typing.leave().then(work));
  }

  function restart(): Promise<unknown> {
    return pass(() => running.start(!hasKeys));
  }

  let shown: Mode | "off" | undefined;
  function showMode(mode?: Mode): void {
    if (shown === (mode ?? "off")) return;
    shown = mode ?? "off";
    status.text = `$(keyboard) ${mode ? LABELS[mode] : "off"}`;
    status.tooltip = `Predictor: ${shown}. Click to ${mode ? "switch" : "start it"}.`;
    status.command = mode ? "predictor.nextMode" : "predictor.restart";
    status.show();
    void commands.executeCommand("setContext", "predictor.active", Boolean(mode && hasKeys));
  }

  command("predictor.key", ({ key, usual }: { key: string; usual?: string }) =>
    typing.press(key, () => usual && commands.executeCommand(usual)),
  );
  command("predictor.nextMode", () => {
    // A click on the status bar takes the focus.
    void commands.executeCommand("workbench.action.focusActiveEditorGroup");
    return pass(() => running.nextMode());
  });
  command("predictor.restart", restart);
  const catchUp = () => typing.enqueue(() => typing.catchUp());
  subscriptions.push(
    status,
    view,
    window.onDidChangeActiveTextEditor(catchUp),
    window.onDidChangeTextEditorSelection(catchUp),
    workspace.onDidChangeTextDocument((event) => (hasKeys ? typing.follow(event) : suggest(event))),
    workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration("predictor") && restart(),
    ),
  );
  void restart();
}

/** VS Code ignores trigger characters within a word, and by itself suggests nothing in prose. */
function suggest({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): void {
  const isLetter = !reason && /^[a-z']$/i.test(contentChanges[0]?.text ?? "");
  if (isLetter && document === window.activeTextEditor?.document && server?.serves(document)) {
    void commands.executeCommand("editor.action.triggerSuggest", { auto: true });
  }
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}
