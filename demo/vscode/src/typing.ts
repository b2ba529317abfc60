// Forwards keys to the server and makes its edits, strictly in the order that they were typed.

import * as vscode from "vscode";
import type { Update } from "./protocol";
import type { Server } from "./server";
import type { View } from "./view";

/** The last answer, and where the cursor was once its edit had been made. */
interface Last {
  editor: vscode.TextEditor;
  update: Update;
  offset: number;
  version: number;
}

export class Typing {
  private queue: Promise<unknown> = Promise.resolve();
  private waiting = 0;
  private waitingKeys = 0; // other work in the queue brings no page to draw
  private isBusy = false;
  private last: Last | undefined;

  constructor(
    private readonly server: Server,
    private readonly view: View,
  ) {}

  /** VS Code does not wait for one command before it sends the next, so all go through here. */
  enqueue(work: () => unknown): Promise<unknown> {
    this.waiting++;
    const done = this.queue.then(work).finally(() => {
      if (--this.waiting === 0) this.draw();
    });
    this.queue = done.catch(() => {}); // the caller reports it, and later keys still run
    return done;
  }

  /** `usual` does what the key does without us. */
  press(key: string, usual: () => unknown): Promise<unknown> {
    this.setBusy(true);
    this.waitingKeys++;
    return this.enqueue(async () => {
      this.waitingKeys--;
      await this.catchUp();
      const editor = vscode.window.activeTextEditor;
      const isText = [...key].length === 1;
      if (!editor || !this.serves(editor, isText)) {
        await this.leave();
        return usual();
      }
      const { document, selection } = editor;
      const preedit = this.last?.update.preedit ?? "";
      const name = key === "escape" && !preedit ? "dismiss" : key;
      const update = await this.server.press(document, selection.start, name, this.waitingKeys > 0);
      this.last = undefined;
      const replaced =
        update?.handled && isText ? selection : selection.with({ end: selection.start });
      let commit = update?.commit ?? preedit;
      // VS Code steps over a bracket that it has closed by itself, but only if it gets the key.
      const next = document.getText(new vscode.Range(selection.end, selection.end.translate(0, 1)));
      const closes = update?.handled && next === key && commit.endsWith(key);
      if (closes) commit = commit.slice(0, -1);
      await edit(editor, replaced, update?.erase ?? 0, commit);
      if (closes || !update?.handled) await usual();
      const offset = document.offsetAt(editor.selection.active);
      this.last = update && { editor, update, offset, version: document.version };
    });
  }

  /** Keeps any letters where they were typed. Call from the queue. */
  async leave(): Promise<void> {
    const last = this.last;
    this.last = undefined;
    if (!last || last.editor.document.isClosed) return;
    const { document } = last.editor;
    const at = document.positionAt(last.offset);
    const letters = (await this.server.press(document, at))?.commit ?? last.update.preedit;
    if (!letters) return;
    const change = new vscode.WorkspaceEdit(); // an editor that is hidden by now takes no edits
    change.insert(document.uri, at, letters);
    await vscode.workspace.applyEdit(change);
  }

  /** Notices a click, a paste, another editor, or any command that we do not forward. */
  async catchUp(): Promise<void> {
    if (!this.last) return;
    const { editor, update, offset, version } = this.last;
    const moved = editor.document.offsetAt(editor.selection.active) !== offset;
    const isAway = editor !== vscode.window.activeTextEditor;
    if (isAway || (update.preedit && (moved || !this.serves(editor, false)))) {
      await this.leave();
    } else if (!update.preedit && (moved || editor.document.version !== version)) {
      this.last.update = { ...update, candidates: [], ghost: "", notice: "" };
    }
  }

  /** An edit further up, such as a formatter's, moves the preedit along. */
  follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (this.last?.editor.document !== document) return;
    const { offset } = this.last;
    for (const { rangeOffset, rangeLength, text } of contentChanges) {
      if (rangeOffset < offset) {
        this.last.offset += text.length - Math.min(rangeLength, offset - rangeOffset);
      }
    }
  }

  /** The server knows one cursor. Of the keys that act on a selection, it gets only text. */
  private serves(editor: vscode.TextEditor, isText: boolean): boolean {
    const isSimple = editor.selections.length === 1 && (isText || editor.selection.isEmpty);
    return isSimple && this.server.serves(editor.document);
  }

  private draw(): void {
    if (this.last) this.view.draw(this.last.editor, this.last.update);
    else this.view.clear();
    const update = this.last?.update;
    this.setBusy(Boolean(update && (update.preedit || update.candidates.length || update.ghost)));
  }

  /** Keys that VS Code has other uses for are bound only while this holds. */
  private setBusy(isBusy: boolean): void {
    if (isBusy === this.isBusy) return;
    this.isBusy = isBusy;
    void vscode.commands.executeCommand("setContext", "predictor.busy", isBusy);
  }
}

/** Replaces the range, and `erase` code points before it, as one step for Undo. */
async function edit(editor: vscode.TextEditor, range: vscode.Range, erase: number, text: string) {
  if (range.isEmpty && !erase && !text) return;
  const { document } = editor;
  const offset = document.offsetAt(range.start);
  const before = document.getText(
    new vscode.Range(document.positionAt(offset - 2 * erase), range.start),
  );
  const start = document.positionAt(offset - [...before].slice(-erase).join("").length);
  await editor.edit((builder) => {
    builder.delete(range.with({ start }));
    builder.insert(range.end, text);
  });
  editor.revealRange(editor.selection);
}
