// Draws an update. Decorations are clipped at the editor's edge, so the candidates go in the
// parameter hints' widget: it stays inside the window, takes no focus, and shows plain text.

import * as vscode from "vscode";
import type { Update } from "./protocol";

const BRACKETS = { doubtful: "‹›", focus: "[]" };
const NO_BREAK = "\u00a0";

export class View implements vscode.Disposable {
  private readonly preedit = vscode.window.createTextEditorDecorationType({
    after: { textDecoration: "underline", color: new vscode.ThemeColor("editor.foreground") },
  });
  private readonly ghost = vscode.window.createTextEditorDecorationType({
    after: { color: new vscode.ThemeColor("editorGhostText.foreground") },
  });
  private editor: vscode.TextEditor | undefined;
  private help: vscode.SignatureHelp | undefined;
  private provider: vscode.Disposable | undefined;

  draw(editor: vscode.TextEditor, update: Update): void {
    if (editor !== this.editor) this.clear();
    this.editor = editor;
    write(editor, this.preedit, marked(update));
    write(editor, this.ghost, update.preedit ? "" : update.ghost);
    // Open suggestions would take Tab, Enter and the arrows from the pinyin.
    if (update.preedit) void vscode.commands.executeCommand("hideSuggestWidget");
    this.help = page(update);
    if (this.help) {
      // Of the providers for a language, the newest is asked first.
      this.provider ??= vscode.languages.registerSignatureHelpProvider(editor.document.languageId, {
        provideSignatureHelp: () => this.help,
      });
      void vscode.commands.executeCommand("editor.action.triggerParameterHints");
    } else {
      this.closePage();
    }
  }

  clear(): void {
    this.editor?.setDecorations(this.preedit, []);
    this.editor?.setDecorations(this.ghost, []);
    this.editor = undefined;
    this.closePage();
  }

  dispose(): void {
    this.clear();
    this.preedit.dispose();
    this.ghost.dispose();
  }

  private closePage(): void {
    if (this.provider) void vscode.commands.executeCommand("closeParameterHints");
    this.provider?.dispose();
    this.provider = this.help = undefined;
  }
}

function write(editor: vscode.TextEditor, look: vscode.TextEditorDecorationType, text: string) {
  const range = new vscode.Range(editor.selection.active, editor.selection.active);
  const renderOptions = { after: { contentText: text.replaceAll(" ", NO_BREAK) } };
  editor.setDecorations(look, text ? [{ range, renderOptions }] : []);
}

/** A decoration has one look throughout, so marks and the cursor are drawn as characters. */
function marked({ preedit, preeditCursor, marks }: Update): string {
  const characters = [...preedit];
  const focus = marks.find((mark) => mark.kind === "focus");
  for (const mark of marks) {
    if (focus && mark !== focus && mark.start < focus.end && focus.start < mark.end) continue;
    characters[mark.start] = `${BRACKETS[mark.kind][0]}${characters[mark.start]}`;
    characters[mark.end - 1] += `${BRACKETS[mark.kind][1]}`;
  }
  if (!focus && preeditCursor < characters.length) characters.splice(preeditCursor, 0, "|");
  return characters.join("");
}

function page(update: Update): vscode.SignatureHelp | undefined {
  const { candidates, labels, preedit, notice } = update;
  if (!candidates.length && !preedit && !notice) return undefined;
  // The preedit is repeated here, since the one in the line may be clipped.
  const row = new vscode.SignatureInformation("", `${marked(update)} ${notice}`.trim());
  candidates.forEach((text, index) => {
    const start = row.label.length;
    row.label += preedit ? `${labels[index]}${NO_BREAK}${text}` : text;
    row.parameters.push(new vscode.ParameterInformation([start, row.label.length]));
    row.label += `${NO_BREAK} `;
  });
  return { signatures: [row], activeSignature: 0, activeParameter: update.highlight };
}
