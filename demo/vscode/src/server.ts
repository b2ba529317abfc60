// Starts and ends `predictor lsp`, and says what to do when it is missing or has stopped.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import * as vscode from "vscode";
import { CloseAction, ErrorAction, LanguageClient } from "vscode-languageclient/node";
import type { Mode, Update } from "./protocol";

const DOCUMENTS = ["file", "untitled", "vscode-notebook-cell"].map((scheme) => ({ scheme }));
const PATIENCE_MS = 20_000; // keys wait this long for a server that is starting, or stuck
const INSTALL =
  'Install it with pip install ".[lsp]" in the project\'s folder, and put it on the PATH or ' +
  "in the setting predictor.command.";

export class Server {
  private client: LanguageClient | undefined;
  private process: ChildProcess | undefined;
  private readonly output = vscode.window.createOutputChannel("Predictor", { log: true });

  /** `onMode` gets no mode when the server is not running. */
  constructor(private readonly onMode: (mode?: Mode) => void) {}

  serves(document: vscode.TextDocument): boolean {
    return this.client !== undefined && vscode.languages.match(DOCUMENTS, document) > 0;
  }

  async start(completes: boolean): Promise<void> {
    await this.stop();
    const settings = vscode.workspace.getConfiguration("predictor");
    const [program = "", ...args] = settings.get<string[]>("command", []);
    const mode = settings.get<Mode>("mode", "auto");
    try {
      // Not in the workspace, whose files could stand in for the program or its modules.
      this.process = spawn(program, args, { cwd: homedir() });
      await once(this.process, "spawn");
    } catch {
      return this.fail(`Predictor could not run "${program}". ${INSTALL}`);
    }
    const process = this.process;
    const client = new LanguageClient("predictor", "Predictor", async () => process, {
      documentSelector: DOCUMENTS,
      outputChannel: this.output,
      initializationOptions: { mode, everywhere: settings.get("everywhere") },
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          if (this.client === client) this.fail("Predictor has stopped.");
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
      middleware: {
        provideCompletionItem: (document, position, context, token, next) =>
          completes ? next(document, position, context, token) : undefined,
        provideInlineCompletionItems: (document, position, context, token, next) =>
          completes ? next(document, position, context, token) : undefined,
      },
    });
    try {
      await patiently(client.start());
      this.client = client;
      this.onMode(mode);
    } catch {
      this.fail(`Predictor did not start; the Output panel may say why. ${INSTALL}`);
    }
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.stop().catch(() => this.process?.kill());
  }

  /** Without a key, the user has stopped typing in this document. `more` keys may be waiting. */
  async press(document: vscode.TextDocument, at: vscode.Position, key?: string, more = false) {
    const update = await this.request<Update>("predictor/key", {
      textDocument: { uri: this.client?.code2ProtocolConverter.asUri(document.uri) },
      position: { line: at.line, character: at.character },
      key,
      more,
    });
    if (update) this.onMode(update.mode);
    return update;
  }

  async nextMode(): Promise<void> {
    const command = { command: "predictor.mode" };
    const mode = await this.request<Mode>("workspace/executeCommand", command);
    if (mode) this.onMode(mode);
  }

  /** Gives nothing on an error, so that the key is still typed. */
  private async request<T>(method: string, params: object): Promise<T | undefined> {
    try {
      return this.client && (await patiently(this.client.sendRequest<T>(method, params)));
    } catch (error) {
      if (error instanceof Timeout) this.fail("Predictor did not answer, and was stopped.");
      else if (error instanceof Error) this.output.error(error.message); // it quotes no text
      return undefined;
    }
  }

  private fail(message: string): void {
    this.client = undefined;
    this.process?.kill("SIGKILL");
    this.onMode();
    void vscode.window.showErrorMessage(message, "Restart").then((chosen) => {
      if (chosen) void vscode.commands.executeCommand("predictor.restart");
    });
  }
}

class Timeout extends Error {}

function patiently<T>(work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Timeout()), PATIENCE_MS);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
